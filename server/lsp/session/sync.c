#include "lsp/session/sync.h"

#include "base/path.h"
#include "lsp/background/diagnostics.h"
#include "lsp/background/parse_scheduler.h"
#include "lsp/background/reload.h"
#include "lsp/background/watcher.h"
#include "lsp/client/scheduler.h"
#include "lsp/documents/port_history.h"

static int64_t version_in(const LspCall *call, int64_t otherwise) {
  const json_t *version = json_at(call->params, "textDocument.version");
  return json_is_integer(version) ? json_integer_value(version) : otherwise;
}

static void commit(Document *document, int64_t version) {
  if (document_commit(document, version)) reload_documents(document->client);
  scheduler_note_edit(document->client);
  parse_scheduler_note_edit(document);
}

void sync_close(Document *document) {
  Client *client = document->client;
  parse_scheduler_note_close(document);
  if (document_close(document)) reload_documents(client);
}

void on_did_open(LspCall *call) {
  const json_t *item = json_at(call->params, "textDocument"), *text = json_at(item, "text");
  Str uri = json_str(json_at(item, "uri"));
  if (uri.len == 0 || !json_is_string(text)) {
    call_fail(call, ERROR_INVALID_PARAMS, "didOpen needs a \"uri\" and a \"text\"");
    return;
  }
  Document *earlier = document_with_uri(call->client, uri);
  if (earlier) sync_close(earlier);
  reload_changes_if_due(call->client);
  Document *document =
      document_open(call->client, uri, json_str(json_at(item, "languageId")), json_str(text));
  commit(document, version_in(call, 0));
}

static void lose_step(Document *document, const char *reason) {
  Client *client = document->client;
  if (document->is_out_of_step) return;
  document->is_out_of_step = true;
  Str name = document->path.len ? path_name(document->path) : document->uri;
  Str message = str_format(&client->scratch, "%.*s: %s, so %s.", STR_ARG(name), reason,
                           document_obstacle(document));
  client_log(client, MESSAGE_WARNING, message);
  if (client->workspace.is_active) client_tell_once(client, MESSAGE_WARNING, message);
}

/* As the smallest edit, so that the compiler's findings around it stay. */
static void replace_all(Document *document, Str text) {
  Str old = text_bytes(document->text);
  size_t head = 0, tail = 0, shorter = old.len < text.len ? old.len : text.len;
  while (head < shorter && old.ptr[head] == text.ptr[head]) head++;
  while (head + tail < shorter && old.ptr[old.len - 1 - tail] == text.ptr[text.len - 1 - tail])
    tail++;
  document_edit(document, (Range){(uint32_t)head, (uint32_t)(old.len - tail)},
                str_slice(text, head, text.len - tail));
  document->is_out_of_step = false;
}

static void apply_change(Document *document, const json_t *change) {
  const json_t *text = json_at(change, "text"), *place = json_at(change, "range");
  if (json_is_string(text) && (!place || json_is_null(place))) {
    replace_all(document, json_str(text));
    return;
  }
  Range range;
  PlaceFit fit = json_is_string(text) ? read_range(document->text, place, &range) : PLACE_MALFORMED;
  if (fit == PLACE_MALFORMED) {
    lose_step(document, "an edit was malformed");
  } else if (text_bytes(document->text).len + json_str(text).len > FRAME_MAX_BYTES) {
    lose_step(document, "the text grew past 256 MiB");
  } else {
    if (fit == PLACE_CLAMPED) lose_step(document, "an edit was out of range");
    document_edit(document, range, json_str(text));
  }
}

void on_did_change(LspCall *call) {
  Document *document = call_open_document(call);
  if (!document) return;
  const json_t *changes = json_at(call->params, "contentChanges");
  if (!json_is_array(changes)) lose_step(document, "an edit was malformed");
  for (size_t i = 0; i < json_array_size(changes); i++)
    apply_change(document, json_array_get(changes, i));
  commit(document, version_in(call, document->version));
}

void on_did_save(LspCall *call) {
  Document *document = call_open_document(call);
  if (!document) return;
  history_note_save(document);
  workspace_note_change(call->client, document->path);
}

void on_did_close(LspCall *call) {
  Document *document = call_open_document(call);
  if (!document) return;
  diagnostics_clear_document(document);
  history_note_close(document);
  Str path = str_copy(call->arena, document->path);
  sync_close(document);
  workspace_note_close(call->client, path);
}

void sync_suspect_loss(Client *client, Str junk) {
  if (!str_contains(junk, STR("textDocument/didChange"))) return;
  VEC_EACH (Document *const, open, &client->documents)
    if (str_contains(junk, (*open)->uri)) lose_step(*open, "an edit could not be read");
}
