/* Diagnostics for a client that asks for them. */
#include "lsp/background/diagnostics.h"
#include "lsp/background/watcher.h"
#include "lsp/documents/workspace.h"
#include "lsp/features/handlers.h"
#include "protocol/uri.h"

static Str result_id(Arena *arena, uint32_t hash) { return str_format(arena, "%08x", hash); }

/* The members of a DocumentDiagnosticReport. */
static void put_report(LspCall *call, Document *document, Str previous_id) {
  JsonWriter items = {{call->arena}};
  Str id = result_id(call->arena, put_diagnostics(&items, NULL, document));
  put_string(&call->result, "kind", str_eq(id, previous_id) ? STR("unchanged") : STR("full"));
  put_string(&call->result, "resultId", id);
  if (!str_eq(id, previous_id)) put_raw(&call->result, "items", json_written(&items));
}

void on_document_diagnostic(LspCall *call) {
  Document *document = call_document(call);
  if (!document) return;
  begin_object(&call->result, NULL);
  put_report(call, document, json_str(json_at(call->params, "previousResultId")));
  end_object(&call->result);
}

static void put_file_report(LspCall *call, const WorkspaceFile *file, Str uri, Str previous_id) {
  JsonWriter *out = &call->result;
  begin_object(out, NULL);
  put_string(out, "uri", uri);
  put_raw(out, "version", STR("null"));
  if (!file) {
    put_raw(out, "kind", STR("\"full\",\"items\":[]"));
  } else if (str_eq(previous_id, result_id(call->arena, file->diagnostics_hash))) {
    put_string(out, "kind", STR("unchanged"));
    put_string(out, "resultId", previous_id);
  } else {
    Document *document = workspace_load(call->client, file);
    put_report(call, document, STR(""));
    document_free(document);
  }
  end_object(out);
}

/* Leaves the open files to textDocument/diagnostic. */
void on_workspace_diagnostic(LspCall *call) {
  Client *client = call->client;
  if (workspace_defers(call, on_workspace_diagnostic)) return;
  begin_object(&call->result, NULL);
  begin_array(&call->result, "items");
  Map reported = {0};
  const json_t *previous = json_at(call->params, "previousResultIds");
  for (size_t i = 0; i < json_array_size(previous); i++) {
    const json_t *item = json_array_get(previous, i);
    Str uri = json_str(json_at(item, "uri")), path = uri_to_path(call->arena, uri);
    if (path.len && !document_with_path(client, path) && map_add(call->arena, &reported, path))
      put_file_report(call, workspace_file(client, path), uri, json_str(json_at(item, "value")));
  }
  VEC_EACH (const WorkspaceFile, file, &client->workspace.files)
    if (file->diagnostics_hash && !map_get(&reported, file->path) &&
        !document_with_path(client, file->path))
      put_file_report(call, file, client_uri(call->arena, client, file->path), STR(""));
  end_array(&call->result);
  end_object(&call->result);
}
