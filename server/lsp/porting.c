#include "lsp/porting.h"

#include "lsp/status.h"

bool porting_read_fixes(LspCall *call, PortRequest *request) {
  const json_t *fixes = json_at(call->params, "fixes");
  request->with_review = request->mark_reviews = str_is(json_str(fixes), "all");
  if (!fixes || json_is_null(fixes) || str_in(json_str(fixes), "safe all")) return true;
  call_fail(call, ERROR_INVALID_PARAMS, "\"fixes\" must be \"safe\" or \"all\"");
  return false;
}

size_t porting_count_left(Arena *arena, const Patch *patch, const Analysis *analysis) {
  FindingVec remaining = patch_remaining(arena, patch, analysis);
  size_t count = 0;
  VEC_EACH (Finding *const, finding, &remaining) count += finding_needs_person(*finding);
  return count;
}

void porting_finish(Delivery *delivery, LspCall *call, Str remark) {
  Arena *arena = call->arena;
  Client *client = call->client;
  size_t files = delivery_file_count(delivery);
  StrBuf text = {&delivery->arena};
  if (files)
    strbuf_format(&text, "Made %s", counted(arena, delivery->fixed, "fix", "fixes").ptr);
  else
    strbuf_add(&text, STR("Nothing to port automatically"));
  if (delivery->ported_files > 1) strbuf_format(&text, " in %zu files", delivery->ported_files);
  if (delivery->left)
    strbuf_format(&text, "; %s a person",
                  counted(arena, delivery->left, "finding needs", "findings need").ptr);
  strbuf_add_char(&text, '.');
  strbuf_add(&text, remark);
  const Settings *settings = project_settings(configuration_main_project(client));
  if (files && settings->rocm_is_assumed && map_add(&client->arena, &client->told, STR("ROCm")))
    strbuf_format(&text, " No ROCm was found, so this is for ROCm %d.%d and later.",
                  VERSION_ARG(settings->options.rocm.version));
  delivery->message = strbuf_str(&text);
  delivery_send(delivery, call);
}
