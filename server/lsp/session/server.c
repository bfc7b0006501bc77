#include "lsp/session/server.h"

#include "lsp/background/diagnostics.h"
#include "lsp/background/index_thread.h"
#include "lsp/background/indexer.h"
#include "lsp/background/parse_scheduler.h"
#include "lsp/background/reload.h"
#include "lsp/background/watcher.h"
#include "lsp/client/progress_bar.h"
#include "lsp/client/scheduler.h"
#include "lsp/documents/port_history.h"
#include "lsp/documents/workspace.h"
#include "lsp/edits/apply_edit.h"
#include "lsp/session/dispatch.h"
#include "lsp/session/idle_work.h"
#include "lsp/session/lifecycle.h"
#include "lsp/session/sync.h"

static void client_free(Client *self) {
  Server *server = self->server;
  pending_edits_free(self);
  progress_bars_free(self);
  VEC_EACH (Document *const, open, &self->documents) history_note_close(*open);
  while (self->unsaved_port) history_drop_unsaved(self);
  while (self->documents.len) sync_close(*VEC_LAST(&self->documents));
  index_thread_free(self->workspace.thread);
  workspace_release(&self->workspace);
  configuration_release(&self->configuration);
  arena_release(&self->compared.arena);
  arena_release(&self->scratch);
  arena_release(&self->arena);
  Client **link = &server->clients;
  while (*link != self) link = &(*link)->next;
  *link = self->next;
  free(self);
  if (!server->clients) server->on_last_client_gone(server);
}

static void on_message(void *self, Str method, const json_t *params, Request *request) {
  dispatch(self, method, params, request);
}

static void on_junk(void *self, Str bytes) { sync_suspect_loss(self, bytes); }

static void on_drained(void *self) { scheduler_wake(self); }

static void on_closed(void *self) { client_release(self); }

static void on_end(void *self) {
  diagnostics_publish_edited(self);
  client_close(self);
}

Client *server_add_client(Server *self, Transport *transport, json_t *flags) {
  Client *client = heap_alloc(sizeof *client);
  client->server = self;
  client->configuration.layers[LAYER_FLAGS] = json_incref(flags);
  client->on_last_release = client_free;
  scheduler_open(client, idle_work);
  parse_scheduler_open(client, reload_file_lists);
  workspace_open(client, indexer_look_at_disk);
  uv_timer_init(self->loop, &client->process_watch);
  client_adopt_handle(client, &client->process_watch);
  client_hold(client);
  client->connection = connection_new(
      transport, (ConnectionEvents){client, on_message, on_junk, on_drained, on_end, on_closed});
  client->next = self->clients;
  return self->clients = client;
}

void server_close(Server *self) {
  for (Client *client = self->clients; client; client = client->next) client_close(client);
  if (self->pool) pool_close(self->pool);
  self->pool = NULL;
}
