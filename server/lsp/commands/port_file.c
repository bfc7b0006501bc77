/* Ports one file or a selection, or shows what that would give. */
#include "lsp/background/parse_scheduler.h"
#include "lsp/background/reload.h"
#include "lsp/commands/handlers.h"
#include "lsp/commands/port_edit.h"
#include "lsp/documents/tally.h"
#include "lsp/edits/other_files.h"
#include "lsp/features/actions.h"
#include "project/files/encoding.h"
#include "project/files/files.h"

static bool may_port(LspCall *call, const Document *document) {
  const json_t *version = json_at(call->params, "version");
  Str obstacle = document_obstacle(document)
                     ? str_from(document_obstacle(document))
                     : configuration_obstacle(call->arena, document_project(document));
  if (obstacle.len)
    call_fail(call, ERROR_REQUEST_FAILED, "%s", obstacle.ptr);
  else if (document->is_open && json_is_integer(version) &&
           json_integer_value(version) != document->version)
    call_fail(call, ERROR_CONTENT_MODIFIED,
              "the text has changed since the port was asked for; run the command again");
  return call->request != NULL;
}

static Change change_of(Arena *arena, const Document *document, const Patch *patch) {
  Str text = str_copy(arena, text_bytes(document->text)), bytes;
  Change change = {str_copy(arena, document->path), .before = text,
                   .after = patch_apply(arena, patch, text), .patch = *patch,
                   .fixes = patch->applied.len};
  if (document->is_raw && file_read(arena, document->path, &bytes) == 0 && encoding_is_utf16(bytes))
    change.utf16 = bytes;
  return change;
}

void execute_port_file(LspCall *call) {
  reload_changes(call->client);
  Document *document = call_document_at(call, json_at(call->params, "uri"));
  PortRequest request = {0};
  if (!document || !port_edit_read_fixes(call, &request) || !may_port(call, document)) return;
  bool verifies = json_is_true(json_at(call->params, "verify"));
  if (verifies && parse_scheduler_defers(call, document, execute_port_file)) return;
  Range selection;
  const json_t *range = json_at(call->params, "range");
  if (range && !json_is_null(range)) {
    if (!call_range(call, document, &selection)) return;
    selection = selection_reach(selection);
    request.within = &selection;
  }
  PendingEdit *edit = port_edit_new(call, STR("Port to HIP"), false);
  if (!edit) return;
  Arena *arena = &edit->arena;
  const Analysis *analysis =
      verifies ? document_analysis(document) : document_plain_analysis(document);
  Patch patch = patch_port(arena, analysis, &request);
  Change change = change_of(arena, document, &patch);
  port_edit_add(edit, &change, document);
  ChangeVec others = changes_elsewhere(arena, call->client, &patch);
  VEC_EACH (const Change, other, &others)
    port_edit_add(edit, other, document_with_path(call->client, other->path));
  Tally left = tally_after(call->arena, &patch, analysis);
  if (!verifies) tally_add_findings(&left, &document->compiler_findings.findings);
  port_edit_send(edit, call, &left, STR(""));
}

void on_preview(LspCall *call) {
  Document *document = call_document(call);
  PortRequest request = {0};
  if (!document || !port_edit_read_fixes(call, &request) || !may_port(call, document)) return;
  const Analysis *analysis = document_plain_analysis(document);
  Patch patch = patch_port(call->arena, analysis, &request);
  JsonWriter *out = &call->result;
  begin_object(out, NULL);
  put_string(out, "text", patch_apply(call->arena, &patch, text_bytes(document->text)));
  if (document->is_open)
    put_int(out, "version", document->version);
  else
    put_raw(out, "version", STR("null"));
  put_int(out, "fixed", (int64_t)patch.applied.len);
  Tally left = tally_after(call->arena, &patch, analysis);
  tally_add_findings(&left, &document->compiler_findings.findings);
  put_int(out, "left", (int64_t)tally_for_person(&left));
  end_object(out);
}
