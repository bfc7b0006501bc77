#include "lsp/requests/request.h"

#include "lsp/documents/workspace.h"
#include "protocol/uri.h"

LspCall call_begin(Client *client, const json_t *params, Request *request) {
  return (LspCall){client, &client->scratch, params, request, {{&client->scratch}}};
}

void call_end(LspCall *self) {
  if (self->request) request_reply(self->request, json_written(&self->result));
  VEC_EACH (Document *const, document, &self->loaded) document_free(*document);
  documents_tidy(self->client);
}

Request *call_keep(LspCall *self) {
  Request *request = self->request;
  self->request = NULL;
  return request;
}

void call_fail(LspCall *self, ErrorCode code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Str message = str_vformat(self->arena, format, arguments);
  va_end(arguments);
  if (self->request)
    request_fail(call_keep(self), code, message);
  else
    client_log(self->client, MESSAGE_WARNING, message);
}

static bool check_uri(LspCall *self, const json_t *uri) {
  if (json_str(uri).len == 0)
    call_fail(self, ERROR_INVALID_PARAMS, "a document's \"uri\" must be a string");
  return json_str(uri).len > 0;
}

Document *call_open_document(LspCall *self) {
  const json_t *uri = json_at(self->params, "textDocument.uri");
  if (!check_uri(self, uri)) return NULL;
  Document *document = document_with_uri(self->client, json_str(uri));
  if (!document) call_fail(self, ERROR_INVALID_PARAMS, "%s is not open", json_string_value(uri));
  return document;
}

Document *call_document_at(LspCall *self, const json_t *uri) {
  if (!check_uri(self, uri)) return NULL;
  Document *document = document_with_uri(self->client, json_str(uri));
  if (document) return document;
  Str path = uri_to_path(self->arena, json_str(uri));
  if (path.len == 0) {
    call_fail(self, ERROR_INVALID_PARAMS, "%s is not open", json_string_value(uri));
    return NULL;
  }
  const WorkspaceFile *file = workspace_file(self->client, path);
  document = file ? workspace_load(self->client, file) : document_load(self->client, path);
  VEC_PUSH(self->arena, &self->loaded, document);
  if (!document->refusal) return document;
  call_fail(self, ERROR_REQUEST_FAILED, "%s: %s", path.ptr, document->refusal);
  return NULL;
}

Document *call_document(LspCall *self) {
  return call_document_at(self, json_at(self->params, "textDocument.uri"));
}

bool call_position(LspCall *self, Document *document, uint32_t *offset) {
  if (read_position(document->text, json_at(self->params, "position"), offset)) return true;
  call_fail(self, ERROR_INVALID_PARAMS, "\"position\" must have a line and a character, from 0");
  return false;
}

bool call_range(LspCall *self, Document *document, Range *range) {
  if (read_range(document->text, json_at(self->params, "range"), range)) return true;
  call_fail(self, ERROR_INVALID_PARAMS, "\"range\" must have a start and an end position");
  return false;
}

const Settings *call_settings(LspCall *self) {
  Str uri = json_str(json_at(self->params, "textDocument.uri"));
  const Document *document = document_with_uri(self->client, uri);
  return document ? document_settings(document)
                  : project_settings(configuration_main_project(self->client));
}
