#include "lsp/features/status.h"

#include "lsp/documents/port_history.h"
#include "lsp/documents/tally.h"
#include "lsp/documents/workspace.h"
#include "lsp/features/handlers.h"

void put_status(JsonWriter *out, Client *client, const Settings *settings) {
  Arena *arena = &client->scratch;
  MemberVec members = workspace_members(arena, client);
  Tally total = {0};
  begin_object(out, NULL);
  put_bool(out, "active", client->workspace.is_active);
  put_bool(out, "indexing", client->workspace.is_active && workspace_is_indexing(client));
  begin_array(out, "documents");
  VEC_EACH (const Member, member, &members) {
    tally_add(&total, &member->tally);
    if (!member->open) continue;
    begin_object(out, NULL);
    put_string(out, "uri", member->open->uri);
    put_tally(out, "tally", &member->tally);
    end_object(out);
  }
  end_array(out);
  put_tally(out, "tally", &total);
  put_string(out, "text", tally_text(arena, &total));
  begin_array(out, "arch");
  VEC_EACH (const Str, gpu, &settings->options.gpus) put_string(out, NULL, *gpu);
  end_array(out);
  put_string(out, "rocmVersion",
             str_format(arena, "%d.%d", VERSION_ARG(settings->options.rocm.version)));
  put_bool(out, "canUndo", history_can_undo(client));
  end_object(out);
}

void status_publish(Client *client) {
  if (!client->wants_status) return;
  JsonWriter out = {{&client->scratch}};
  put_status(&out, client, project_settings(configuration_main_project(client)));
  uint32_t hash = str_hash(json_written(&out));
  if (hash != client->status_hash)
    connection_notify(client->connection, "hipls/status", json_written(&out));
  client->status_hash = hash;
}

void on_status(LspCall *call) {
  history_refresh(call->client);
  put_status(&call->result, call->client, call_settings(call));
}
