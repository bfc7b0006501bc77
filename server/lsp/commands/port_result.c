#include "lsp/commands/port_result.h"

bool porting_read_fixes(LspCall *call, PortRequest *request) {
  const json_t *fixes = json_at(call->params, "fixes");
  request->with_review = request->mark_reviews = str_is(json_str(fixes), "all");
  if (!fixes || json_is_null(fixes) || str_in(json_str(fixes), "safe all")) return true;
  call_fail(call, ERROR_INVALID_PARAMS, "\"fixes\" must be \"safe\" or \"all\"");
  return false;
}

void porting_finish(PendingEdit *pending_edit, LspCall *call, const Standing *left, Str remark) {
  Arena *arena = call->arena;
  Client *client = call->client;
  size_t files = pending_edit_file_count(pending_edit);
  StrBuf text = {&pending_edit->arena};
  if (files)
    strbuf_format(&text, "Made %s", str_count(arena, pending_edit->fixed, "fix", "fixes").ptr);
  else
    strbuf_add(&text, STR("Nothing to port automatically"));
  if (pending_edit->ported_files > 1)
    strbuf_format(&text, " in %zu files", pending_edit->ported_files);
  pending_edit->left = standing_for_person(left);
  if (pending_edit->left || left->tally.automatic)
    strbuf_format(&text, ". Left: %s", standing_text(arena, left).ptr);
  strbuf_add_char(&text, '.');
  strbuf_add(&text, remark);
  const Settings *settings = project_settings(configuration_main_project(client));
  if (files && settings->rocm_is_assumed && map_add(&client->arena, &client->told, STR("ROCm")))
    strbuf_format(&text, " No ROCm was found, so this is for ROCm %d.%d and later.",
                  VERSION_ARG(settings->options.rocm.version));
  pending_edit->message = strbuf_str(&text);
  pending_edit_send(pending_edit, call);
}
