/* Hands each message to its handler, if the lifecycle allows it. */
#include "lsp/diagnostics.h"
#include "lsp/handlers.h"

typedef enum { NOTIFICATION, REQUEST } MethodKind;

typedef struct {
  const char *name;
  MethodKind kind;
  Handler *handler;
  Phase phase; /* the one in which it is valid */
} Method;

static const Method METHODS[] = {
    {"textDocument/didChange", NOTIFICATION, on_did_change, PHASE_RUNNING},
    {"textDocument/didOpen", NOTIFICATION, on_did_open, PHASE_RUNNING},
    {"textDocument/didSave", NOTIFICATION, on_did_save, PHASE_RUNNING},
    {"textDocument/didClose", NOTIFICATION, on_did_close, PHASE_RUNNING},
    {"textDocument/hover", REQUEST, on_hover, PHASE_RUNNING},
    {"textDocument/codeAction", REQUEST, on_code_action, PHASE_RUNNING},
    {"codeAction/resolve", REQUEST, on_code_action_resolve, PHASE_RUNNING},
    {"textDocument/inlayHint", REQUEST, on_inlay_hint, PHASE_RUNNING},
    {"textDocument/codeLens", REQUEST, on_code_lens, PHASE_RUNNING},
    {"textDocument/definition", REQUEST, on_definition, PHASE_RUNNING},
    {"textDocument/declaration", REQUEST, on_declaration, PHASE_RUNNING},
    {"textDocument/references", REQUEST, on_references, PHASE_RUNNING},
    {"textDocument/documentSymbol", REQUEST, on_document_symbol, PHASE_RUNNING},
    {"textDocument/completion", REQUEST, on_completion, PHASE_RUNNING},
    {"textDocument/signatureHelp", REQUEST, on_signature_help, PHASE_RUNNING},
    {"textDocument/diagnostic", REQUEST, on_document_diagnostic, PHASE_RUNNING},
    {"workspace/diagnostic", REQUEST, on_workspace_diagnostic, PHASE_RUNNING},
    {"workspace/executeCommand", REQUEST, on_execute_command, PHASE_RUNNING},
    {"workspace/didChangeConfiguration", NOTIFICATION, on_did_change_configuration, PHASE_RUNNING},
    {"workspace/didChangeWorkspaceFolders", NOTIFICATION, on_did_change_folders, PHASE_RUNNING},
    {"workspace/didChangeWatchedFiles", NOTIFICATION, on_did_change_files, PHASE_RUNNING},
    {"hipls/preview", REQUEST, on_preview, PHASE_RUNNING},
    {"hipls/nextFinding", REQUEST, on_next_finding, PHASE_RUNNING},
    {"hipls/findings", REQUEST, on_findings, PHASE_RUNNING},
    {"hipls/summary", REQUEST, on_summary, PHASE_RUNNING},
    {"hipls/explain", REQUEST, on_explain, PHASE_RUNNING},
    {"hipls/rules", REQUEST, on_rules, PHASE_RUNNING},
    {"hipls/lookup", REQUEST, on_lookup, PHASE_RUNNING},
    {"hipls/targets", REQUEST, on_targets, PHASE_RUNNING},
    {"hipls/parse", REQUEST, on_parse, PHASE_RUNNING},
    {"hipls/status", REQUEST, on_status, PHASE_RUNNING},
    {METHOD_JOIN, REQUEST, on_join, PHASE_STARTING},
    {"initialize", REQUEST, on_initialize, PHASE_STARTING},
    {"initialized", NOTIFICATION, on_initialized, PHASE_RUNNING},
    {"shutdown", REQUEST, on_shutdown, PHASE_RUNNING},
};

static const Method *find_method(Str name, MethodKind kind) {
  for (size_t i = 0; i < COUNT_OF(METHODS); i++)
    if (METHODS[i].kind == kind && str_is(name, METHODS[i].name)) return &METHODS[i];
  return NULL;
}

static void refuse(Client *client, Str name, const Method *method, Request *request) {
  if (client->phase == PHASE_STARTING)
    request_fail(request, ERROR_SERVER_NOT_INITIALIZED, STR("`initialize` must come first"));
  else if (client->phase != PHASE_RUNNING)
    request_fail(request, ERROR_INVALID_REQUEST, STR("only `exit` may follow `shutdown`"));
  else if (method)
    request_fail(request, ERROR_INVALID_REQUEST, STR("`initialize` may be sent only once"));
  else
    request_fail(request, ERROR_METHOD_NOT_FOUND,
                 str_concat(&client->scratch, STR("hipls has no request "), name));
  scheduler_tidy(client);
}

void dispatch(Client *client, Str name, const json_t *params, Request *request) {
  const Method *method = find_method(name, request ? REQUEST : NOTIFICATION);
  /* Edits that arrive together are published once, but before anything that follows them. */
  if (request) diagnostics_publish_edited(client);
  if (method && method->phase == client->phase) {
    call_run(client, method->handler, params, request, false);
    workspace_note_activity(client);
  } else if (request) {
    refuse(client, name, method, request);
  } else if (str_is(name, "exit")) {
    client_close(client);
  }
}
