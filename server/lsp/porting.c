#include "lsp/porting.h"

bool porting_read_fixes(LspCall *call, PortRequest *request) {
  const json_t *fixes = json_at(call->params, "fixes");
  request->with_review = request->mark_reviews = str_is(json_str(fixes), "all");
  if (!fixes || json_is_null(fixes) || str_in(json_str(fixes), "safe all")) return true;
  call_fail(call, ERROR_INVALID_PARAMS, "\"fixes\" must be \"safe\" or \"all\"");
  return false;
}

void porting_finish(Delivery *delivery, LspCall *call, const Standing *left, Str remark) {
  Arena *arena = call->arena;
  Client *client = call->client;
  size_t files = delivery_file_count(delivery);
  StrBuf text = {&delivery->arena};
  if (files)
    strbuf_format(&text, "Made %s", str_count(arena, delivery->fixed, "fix", "fixes").ptr);
  else
    strbuf_add(&text, STR("Nothing to port automatically"));
  if (delivery->ported_files > 1) strbuf_format(&text, " in %zu files", delivery->ported_files);
  delivery->left = standing_for_person(left);
  if (delivery->left || left->tally.automatic)
    strbuf_format(&text, ". Left: %s", standing_text(arena, left).ptr);
  strbuf_add_char(&text, '.');
  strbuf_add(&text, remark);
  const Settings *settings = project_settings(configuration_main_project(client));
  if (files && settings->rocm_is_assumed && map_add(&client->arena, &client->told, STR("ROCm")))
    strbuf_format(&text, " No ROCm was found, so this is for ROCm %d.%d and later.",
                  VERSION_ARG(settings->options.rocm.version));
  delivery->message = strbuf_str(&text);
  delivery_send(delivery, call);
}
