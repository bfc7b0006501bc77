/* Diagnostics for a client that asks for them. */
#include "lsp/background/diagnostics.h"
#include "lsp/background/watcher.h"
#include "lsp/background/workspace_reply.h"
#include "lsp/documents/workspace.h"
#include "lsp/features/handlers.h"
#include "protocol/uri.h"

static Str result_id(Arena *arena, uint32_t hash) { return str_format(arena, "%08x", hash); }

/* The members of a DocumentDiagnosticReport. */
static void put_report(JsonWriter *out, Document *document, size_t most, Str previous_id) {
  Arena *scratch = &document->client->scratch;
  JsonWriter items = {{scratch}};
  Str id = result_id(scratch, put_diagnostics(&items, NULL, document, most));
  put_string(out, "kind", str_eq(id, previous_id) ? STR("unchanged") : STR("full"));
  put_string(out, "resultId", id);
  if (!str_eq(id, previous_id)) put_raw(out, "items", json_written(&items));
}

void on_document_diagnostic(LspCall *call) {
  Document *document = call_document(call);
  if (!document) return;
  begin_object(&call->result, NULL);
  put_report(&call->result, document, MOST_DIAGNOSTICS,
             json_str(json_at(call->params, "previousResultId")));
  end_object(&call->result);
}

static void begin_file_report(JsonWriter *out, Str uri) {
  begin_object(out, NULL);
  put_string(out, "uri", uri);
  put_raw(out, "version", STR("null"));
}

static void put_full_report(JsonWriter *out, Document *document, const ReplyPart *part) {
  begin_file_report(out, part->uri);
  put_report(out, document, part->file.most_diagnostics, STR(""));
  end_object(out);
}

static void add_report(LspCall *call, WorkspaceReply *reply, const WorkspaceFile *file, Str uri,
                       Str previous_id) {
  if (file && !str_eq(previous_id, result_id(call->arena, file->diagnostics_hash))) {
    workspace_reply_add_file(reply, (ReplyPart){put_full_report, *file, uri});
    return;
  }
  JsonWriter out = {{call->arena}};
  begin_file_report(&out, uri);
  if (file) {
    put_string(&out, "kind", STR("unchanged"));
    put_string(&out, "resultId", previous_id);
  } else {
    put_raw(&out, "kind", STR("\"full\",\"items\":[]"));
  }
  end_object(&out);
  workspace_reply_add_items(reply, &out);
}

/* Leaves the open files to textDocument/diagnostic. */
void on_workspace_diagnostic(LspCall *call) {
  Client *client = call->client;
  if (workspace_defers(call, on_workspace_diagnostic)) return;
  WorkspaceReply *reply = workspace_reply_new("items");
  Map reported = {0};
  const json_t *previous = json_at(call->params, "previousResultIds");
  for (size_t i = 0; i < json_array_size(previous); i++) {
    const json_t *item = json_array_get(previous, i);
    Str uri = json_str(json_at(item, "uri")), path = uri_to_path(call->arena, uri);
    if (path.len && !document_with_path(client, path) && map_add(call->arena, &reported, path))
      add_report(call, reply, workspace_file(client, path), uri, json_str(json_at(item, "value")));
  }
  VEC_EACH (const WorkspaceFile, file, &client->workspace.files)
    if (file->diagnostics_hash && !map_get(&reported, file->path) &&
        !document_with_path(client, file->path))
      add_report(call, reply, file, client_uri(call->arena, client, file->path), STR(""));
  workspace_reply_send(reply, call);
}
