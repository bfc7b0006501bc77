#include "lsp/client/client.h"

#include "protocol/uri.h"

#include <assert.h>

void client_hold(Client *self) { self->holds++; }

void client_release(Client *self) {
  assert(self->holds > 0);
  if (--self->holds == 0) self->on_last_release(self);
}

void client_adopt_handle(Client *self, void *handle) {
  ((uv_handle_t *)handle)->data = self;
  client_hold(self);
}

static void on_handle_closed(uv_handle_t *handle) { client_release(handle->data); }

void client_close_handle(void *handle) { uv_close(handle, on_handle_closed); }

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
