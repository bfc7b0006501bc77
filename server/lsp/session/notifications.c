#include "lsp/session/notifications.h"

#include "base/path.h"
#include "lsp/background/reload.h"
#include "lsp/background/watcher.h"
#include "lsp/client/progress_bar.h"
#include "lsp/documents/workspace.h"
#include "protocol/uri.h"

static void take_section(void *context, const json_t *result) {
  Client *client = context;
  if (json_is_array(result)) configuration_set(client, LAYER_SECTION, json_array_get(result, 0));
}

static void ask_for_section(Client *client) {
  if (client->can.configuration)
    connection_request(client->connection, "workspace/configuration",
                       STR("{\"items\":[{\"section\":\"" SETTINGS_SECTION "\"}]}"), take_section,
                       client);
}

void configuration_subscribe(Client *client) {
  if (client->can.configuration_registration)
    connection_request(client->connection, "client/registerCapability",
                       STR("{\"registrations\":[{\"id\":\"settings\","
                           "\"method\":\"workspace/didChangeConfiguration\","
                           "\"registerOptions\":{\"section\":\"" SETTINGS_SECTION "\"}}]}"),
                       NULL, NULL);
  ask_for_section(client);
}

void on_did_change_configuration(LspCall *call) {
  const json_t *section = json_at(call->params, "settings." SETTINGS_SECTION);
  if (call->client->can.configuration && !json_is_object(section))
    ask_for_section(call->client);
  else
    configuration_set(call->client, LAYER_SECTION, section);
}

static Str path_of_item(LspCall *call, const json_t *list, size_t index) {
  return uri_to_path(call->arena, json_str(json_at(json_array_get(list, index), "uri")));
}

void on_did_change_folders(LspCall *call) {
  StrVec *folders = &call->client->workspace.folders;
  const json_t *removed = json_at(call->params, "event.removed");
  for (size_t i = 0; i < json_array_size(removed); i++) {
    Str path = path_of_item(call, removed, i);
    size_t kept = 0;
    VEC_EACH (const Str, folder, folders)
      if (!str_eq(*folder, path)) folders->items[kept++] = *folder;
    folders->len = kept;
  }
  const json_t *added = json_at(call->params, "event.added");
  for (size_t i = 0; i < json_array_size(added); i++)
    workspace_add_folder(call->client, path_of_item(call, added, i));
  workspace_look_again(call->client);
}

void on_did_change_files(LspCall *call) {
  const json_t *changes = json_at(call->params, "changes");
  reload_changes_if_due(call->client);
  for (size_t i = 0; i < json_array_size(changes); i++) {
    Str path = path_of_item(call, changes, i);
    bool is_lock_file = str_starts_with(path_name(path), STR(".#"));
    if (!is_lock_file) workspace_note_change(call->client, path);
  }
}

void on_progress_cancel(LspCall *call) {
  progress_bar_cancel(call->client, json_at(call->params, "token"));
}
