#include "lsp/session/dispatch.h"

#include "lsp/background/diagnostics.h"
#include "lsp/background/watcher.h"
#include "lsp/commands/handlers.h"
#include "lsp/features/handlers.h"
#include "lsp/navigation/handlers.h"
#include "lsp/session/lifecycle.h"
#include "lsp/session/notifications.h"
#include "lsp/session/sync.h"

typedef enum { NOTIFICATION, REQUEST } MethodKind;

typedef struct {
  const char *name;
  Handler *handler;
  MethodKind kind;
  Phase phase; /* the one in which it is valid */
} Method;

static const Method METHODS[] = {
    {"textDocument/didChange", on_did_change, NOTIFICATION, PHASE_RUNNING},
    {"textDocument/didOpen", on_did_open, NOTIFICATION, PHASE_RUNNING},
    {"textDocument/didSave", on_did_save, NOTIFICATION, PHASE_RUNNING},
    {"textDocument/didClose", on_did_close, NOTIFICATION, PHASE_RUNNING},
    {"textDocument/hover", on_hover, REQUEST, PHASE_RUNNING},
    {"textDocument/codeAction", on_code_action, REQUEST, PHASE_RUNNING},
    {"codeAction/resolve", on_code_action_resolve, REQUEST, PHASE_RUNNING},
    {"textDocument/inlayHint", on_inlay_hint, REQUEST, PHASE_RUNNING},
    {"textDocument/codeLens", on_code_lens, REQUEST, PHASE_RUNNING},
    {"textDocument/definition", on_definition, REQUEST, PHASE_RUNNING},
    {"textDocument/declaration", on_declaration, REQUEST, PHASE_RUNNING},
    {"textDocument/references", on_references, REQUEST, PHASE_RUNNING},
    {"textDocument/documentSymbol", on_document_symbol, REQUEST, PHASE_RUNNING},
    {"textDocument/completion", on_completion, REQUEST, PHASE_RUNNING},
    {"textDocument/signatureHelp", on_signature_help, REQUEST, PHASE_RUNNING},
    {"textDocument/diagnostic", on_document_diagnostic, REQUEST, PHASE_RUNNING},
    {"workspace/diagnostic", on_workspace_diagnostic, REQUEST, PHASE_RUNNING},
    {"workspace/executeCommand", on_execute_command, REQUEST, PHASE_RUNNING},
    {"workspace/didChangeConfiguration", on_did_change_configuration, NOTIFICATION, PHASE_RUNNING},
    {"workspace/didChangeWorkspaceFolders", on_did_change_folders, NOTIFICATION, PHASE_RUNNING},
    {"workspace/didChangeWatchedFiles", on_did_change_files, NOTIFICATION, PHASE_RUNNING},
    {"window/workDoneProgress/cancel", on_progress_cancel, NOTIFICATION, PHASE_RUNNING},
    {"hipls/preview", on_preview, REQUEST, PHASE_RUNNING},
    {"hipls/nextFinding", on_next_finding, REQUEST, PHASE_RUNNING},
    {"hipls/findings", on_findings, REQUEST, PHASE_RUNNING},
    {"hipls/summary", on_summary, REQUEST, PHASE_RUNNING},
    {"hipls/explain", on_explain, REQUEST, PHASE_RUNNING},
    {"hipls/rules", on_rules, REQUEST, PHASE_RUNNING},
    {"hipls/lookup", on_lookup, REQUEST, PHASE_RUNNING},
    {"hipls/targets", on_targets, REQUEST, PHASE_RUNNING},
    {"hipls/parse", on_parse, REQUEST, PHASE_RUNNING},
    {"hipls/status", on_status, REQUEST, PHASE_RUNNING},
    {METHOD_JOIN, on_join, REQUEST, PHASE_STARTING},
    {"initialize", on_initialize, REQUEST, PHASE_STARTING},
    {"initialized", on_initialized, NOTIFICATION, PHASE_RUNNING},
    {"shutdown", on_shutdown, REQUEST, PHASE_RUNNING},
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
  documents_tidy(client);
}

void dispatch(Client *client, Str name, const json_t *params, Request *request) {
  const Method *method = find_method(name, request ? REQUEST : NOTIFICATION);
  /* Edits that arrive together are published once, but before anything that follows them. */
  if (request) diagnostics_publish_edited(client);
  if (method && method->phase == client->phase) {
    LspCall call = call_begin(client, params, request);
    method->handler(&call);
    call_end(&call);
    workspace_note_activity(client);
  } else if (request) {
    refuse(client, name, method, request);
  } else if (str_is(name, "exit")) {
    client_close(client);
  }
}
