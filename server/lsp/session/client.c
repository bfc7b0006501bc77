#include "lsp/session/client.h"

#include "lsp/edits/apply_edit.h"
#include "lsp/edits/port_history.h"
#include "lsp/features/diagnostics.h"
#include "lsp/session/handlers.h"
#include "protocol/uri.h"

enum { PROCESS_CHECK_MS = 1000 };

static void client_free(Client *self) {
  Server *server = self->server;
  pending_edits_free(self);
  progress_bars_free(self);
  VEC_EACH (Document *const, open, &self->documents) history_note_close(*open);
  while (self->unsaved_port) history_drop_unsaved(self);
  while (self->documents.len) document_close(*VEC_LAST(&self->documents));
  workspace_release(&self->workspace);
  configuration_release(&self->configuration);
  arena_release(&self->scratch);
  arena_release(&self->arena);
  Client **link = &server->clients;
  while (*link != self) link = &(*link)->next;
  *link = self->next;
  free(self);
  if (!server->clients) server->on_last_client_gone(server);
}

void client_hold(Client *self) { self->holds++; }

void client_release(Client *self) {
  if (--self->holds == 0) client_free(self);
}

void client_adopt_handle(Client *self, void *handle) {
  ((uv_handle_t *)handle)->data = self;
  client_hold(self);
}

static void on_handle_closed(uv_handle_t *handle) { client_release(handle->data); }

void client_close_handle(void *handle) { uv_close(handle, on_handle_closed); }

void client_close(Client *self) {
  if (self->phase == PHASE_CLOSING) return;
  self->server->last_exit_was_orderly = self->phase == PHASE_SHUT_DOWN;
  self->phase = PHASE_CLOSING;
  connection_close(self->connection);
  scheduler_close(self);
  parse_scheduler_close(self);
  client_close_handle(&self->workspace.timer);
  client_close_handle(&self->process_watch);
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
  scheduler_open(client);
  parse_scheduler_open(client);
  uv_timer_init(self->loop, &client->workspace.timer);
  client_adopt_handle(client, &client->workspace.timer);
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

static void check_process(uv_timer_t *timer) {
  Client *self = timer->data;
  if (uv_kill(self->process_id, 0) == UV_ESRCH) client_close(self);
}

void client_watch_process(Client *self, int process_id) {
  self->process_id = process_id;
  uv_timer_start(&self->process_watch, check_process, PROCESS_CHECK_MS, PROCESS_CHECK_MS);
}

static void send_message(Client *self, const char *method, MessageType type, Str message) {
  if (self->phase != PHASE_RUNNING) return;
  Arena arena = {0};
  JsonWriter out = {{&arena}};
  begin_object(&out, NULL);
  put_int(&out, "type", type);
  put_string(&out, "message", message);
  end_object(&out);
  connection_notify(self->connection, method, json_written(&out));
  arena_release(&arena);
}

void client_log(Client *self, MessageType type, Str message) {
  send_message(self, "window/logMessage", type, message);
}

void client_tell_once(Client *self, MessageType type, Str message) {
  if (self->phase != PHASE_RUNNING || map_get(&self->told, message)) return;
  map_add(&self->arena, &self->told, str_copy(&self->arena, message));
  send_message(self, "window/showMessage", type, message);
}

Str quirks_uri(Arena *arena, Quirks quirks, Str path) {
  Str uri = uri_from_path(arena, path);
  return quirks.reads_uris_as_text ? uri_unescape_non_ascii(arena, uri) : uri;
}

Str client_uri(Arena *arena, const Client *self, Str path) {
  const Document *open = document_with_path(self, path);
  return open ? str_copy(arena, open->uri) : quirks_uri(arena, self->quirks, path);
}
