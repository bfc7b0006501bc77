#include "lsp/session/lifecycle.h"

#include "lsp/background/indexer.h"
#include "lsp/background/parse_scheduler.h"
#include "lsp/background/reload.h"
#include "lsp/background/watcher.h"
#include "lsp/client/scheduler.h"
#include "lsp/commands/handlers.h"
#include "lsp/documents/workspace.h"
#include "lsp/features/actions.h"
#include "lsp/requests/deferred_reply.h"
#include "lsp/session/notifications.h"
#include "protocol/uri.h"

#include <limits.h>

enum { SYNC_INCREMENTAL = 2, PROCESS_CHECK_MS = 1000 };

void client_close(Client *self) {
  if (self->phase == PHASE_CLOSING) return;
  self->server->last_exit_was_orderly = self->phase == PHASE_SHUT_DOWN;
  self->phase = PHASE_CLOSING;
  connection_close(self->connection);
  scheduler_close(self);
  parse_scheduler_close(self);
  workspace_close(self);
  client_close_handle(&self->process_watch);
}

static void check_process(uv_timer_t *timer) {
  Client *self = timer->data;
  if (uv_kill(self->process_id, 0) == UV_ESRCH) client_close(self);
}

void client_watch_process(Client *self, int process_id) {
  self->process_id = process_id;
  uv_timer_start(&self->process_watch, check_process, PROCESS_CHECK_MS, PROCESS_CHECK_MS);
}

static bool stacks_hover_on_diagnostics(Str client_name) {
  return str_starts_with(client_name, STR("Visual Studio Code")) ||
         str_is(client_name, "Code - OSS") ||
         str_in(client_name, "Eglot code-server VSCodium Cursor Zed");
}

static Quirks quirks_of(Str client_name) {
  bool is_eglot = str_is(client_name, "Eglot");
  return (Quirks){.stacks_hover_on_diagnostics = stacks_hover_on_diagnostics(client_name),
                  .reads_uris_as_text = is_eglot,
                  .holds_crlf_as_lf = is_eglot,
                  .lists_source_actions = is_eglot || str_is(client_name, "Neovim")};
}

static void read_folders(LspCall *call) {
  const json_t *folders = json_at(call->params, "workspaceFolders");
  for (size_t i = 0; i < json_array_size(folders); i++)
    workspace_add_folder(
        call->client,
        uri_to_path(call->arena, json_str(json_at(json_array_get(folders, i), "uri"))));
  if (json_array_size(folders)) return;
  Str root = json_str(json_at(call->params, "rootUri"));
  workspace_add_folder(call->client, root.len ? uri_to_path(call->arena, root)
                                              : json_str(json_at(call->params, "rootPath")));
}

/* The id may be from another machine or container, where it means nothing. */
static void watch_parent(Client *client, json_int_t id) {
  if (!client->process_id && id > 0 && id <= INT_MAX && uv_kill((int)id, 0) == 0)
    client_watch_process(client, (int)id);
}

static void put_code_action_options(JsonWriter *out, const Capabilities *can) {
  if (!can->action_literals) {
    put_bool(out, "codeActionProvider", true);
    return;
  }
  begin_object(out, "codeActionProvider");
  put_raw(out, "codeActionKinds",
          STR("[\"" KIND_QUICK_FIX "\",\"" KIND_REWRITE "\",\"" KIND_FIX_ALL "\"]"));
  put_bool(out, "resolveProvider", can->action_resolve);
  end_object(out);
}

static void put_standalone_features(JsonWriter *out) {
  put_bool(out, "definitionProvider", true);
  put_bool(out, "declarationProvider", true);
  put_bool(out, "referencesProvider", true);
  put_bool(out, "documentSymbolProvider", true);
  put_raw(out, "completionProvider", STR("{\"triggerCharacters\":[\".\",\">\",\":\"]}"));
  put_raw(out, "signatureHelpProvider", STR("{\"triggerCharacters\":[\"(\",\",\"]}"));
}

static void put_capabilities(JsonWriter *out, const Client *client) {
  begin_object(out, "capabilities");
  if (client->can.negotiates_encoding)
    put_string(out, "positionEncoding", str_from(encoding_name(client->can.encoding)));
  begin_object(out, "textDocumentSync");
  put_bool(out, "openClose", true);
  put_int(out, "change", SYNC_INCREMENTAL);
  put_bool(out, "save", true);
  end_object(out);
  put_bool(out, "hoverProvider", true);
  if (client->is_standalone) put_standalone_features(out);
  put_code_action_options(out, &client->can);
  put_bool(out, "inlayHintProvider", true);
  put_raw(out, "codeLensProvider", STR("{}"));
  if (client_pulls_diagnostics(client))
    put_raw(out, "diagnosticProvider",
            STR("{\"identifier\":\"hipls\",\"interFileDependencies\":true,"
                "\"workspaceDiagnostics\":true}"));
  begin_object(out, "executeCommandProvider");
  put_command_names(out, "commands");
  if (client->can.work_done_progress) put_bool(out, "workDoneProgress", true);
  end_object(out);
  put_raw(out, "workspace",
          STR("{\"workspaceFolders\":{\"supported\":true,\"changeNotifications\":true}}"));
  end_object(out);
}

void on_join(LspCall *call) {
  configuration_set(call->client, LAYER_FLAGS, call->params);
  begin_object(&call->result, NULL);
  put_int(&call->result, "processId", uv_os_getpid());
  end_object(&call->result);
}

void on_initialize(LspCall *call) {
  Client *client = call->client;
  if (!json_is_object(call->params)) {
    call_fail(call, ERROR_INVALID_PARAMS, "`initialize` takes an object");
    return;
  }
  const json_t *declared = json_at(call->params, "capabilities");
  client->can = capabilities_read(declared);
  client->wants_status = json_is_true(json_at(declared, "experimental.hiplsStatus"));
  client->leaves_closed_files =
      json_is_true(json_at(declared, "experimental.hiplsWriteClosedFiles"));
  client->quirks = quirks_of(json_str(json_at(call->params, "clientInfo.name")));
  const json_t *options = json_at(call->params, "initializationOptions");
  const json_t *section = json_at(options, SETTINGS_SECTION);
  configuration_set(client, LAYER_INITIAL, section ? section : options);
  read_folders(call);
  watch_parent(client, json_integer_value(json_at(call->params, "processId")));
  client->is_standalone = project_settings(configuration_main_project(client))->standalone;

  begin_object(&call->result, NULL);
  put_capabilities(&call->result, client);
  put_raw(&call->result, "serverInfo",
          STR("{\"name\":\"hipls\",\"version\":\"" HIPLS_VERSION "\"}"));
  end_object(&call->result);
  client->phase = PHASE_RUNNING;
}

void on_initialized(LspCall *call) {
  if (call->client->is_initialized) return;
  call->client->is_initialized = true;
  configuration_subscribe(call->client);
  workspace_start(call->client);
}

void on_shutdown(LspCall *call) {
  pending_drop_all(call->client);
  indexer_end_progress(call->client);
  parse_scheduler_stop(call->client);
  call->client->phase = PHASE_SHUT_DOWN;
}
