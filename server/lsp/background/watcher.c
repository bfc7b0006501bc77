#include "lsp/background/watcher.h"

#include "base/path.h"
#include "lsp/client/scheduler.h"
#include "lsp/documents/workspace.h"
#include "lsp/requests/deferred_reply.h"

#include <assert.h>

/*
 * Not every client reports changes on disk, so the server looks too: for 1% of the time at most,
 * and only while the editor is in use.
 */
enum { POLL_MS = 2000, POLL_SHARE = 100, IN_USE_MS = 5 * 60 * 1000 };
enum { SETTLE_MS = 150 };

void workspace_open(Client *client, uv_timer_cb look_at_disk) {
  client->workspace.look_at_disk = look_at_disk;
  uv_timer_init(client->server->loop, &client->workspace.timer);
  client_adopt_handle(client, &client->workspace.timer);
}

void workspace_close(Client *client) { client_close_handle(&client->workspace.timer); }

void workspace_mark_stale(Client *client, WorkspaceFile *file) {
  Workspace *self = &client->workspace;
  size_t index = (size_t)(file - self->files.items);
  assert(index < self->files.len);
  if (self->stale_count == 0) self->stale_since = uv_now(client->server->loop);
  self->stale_count += !file->is_stale;
  file->is_stale = true;
  if (index < self->first_stale) self->first_stale = index;
  scheduler_wake(client);
}

void workspace_invalidate(Client *client) {
  client->workspace.needs_new_projects = true;
  VEC_EACH (WorkspaceFile, file, &client->workspace.files) workspace_mark_stale(client, file);
}

void workspace_activate(Client *client) {
  if (client->workspace.is_active) return;
  client->workspace.is_active = true;
  workspace_invalidate(client);
  workspace_note_activity(client);
  if (client->can.watcher_registration && client->workspace.folders.len)
    connection_request(
        client->connection, "client/registerCapability",
        STR("{\"registrations\":[{\"id\":\"files\","
            "\"method\":\"workspace/didChangeWatchedFiles\",\"registerOptions\":{"
            "\"watchers\":[{\"globPattern\":\"**/*.{cu,cuh,hip,c,cc,cpp,cxx,cppm,ixx,"
            "mpp,h,hh,hpp,hxx,inl,inc,ipp,tpp,cmake,mk,tsv}\"},{\"globPattern\":\"**/{"
            ".hipls.json,compile_commands.json,compile_flags.txt,.gitignore,"
            "CMakeLists.txt,Makefile,setup.py}\"}]}}]}"),
        NULL, NULL);
}

bool is_gpu_file(Str path) { return str_in(path_extension(path), "cu cuh hip"); }

bool document_shows_gpu(const Document *document) {
  return document->language != LANGUAGE_NONE &&
         (document->tally.findings || is_gpu_file(document->path) ||
          str_contains(text_bytes(document->text), STR("hip/hip_")));
}

void workspace_poll_later(Client *client) {
  Workspace *self = &client->workspace;
  if (self->is_active && client->phase == PHASE_RUNNING &&
      !uv_is_active((uv_handle_t *)&self->timer) &&
      uv_now(client->server->loop) - self->last_activity < IN_USE_MS)
    uv_timer_start(&self->timer, self->look_at_disk, POLL_MS + self->listing_ms * POLL_SHARE, 0);
}

void workspace_look_again(Client *client) {
  Workspace *self = &client->workspace;
  if (!self->has_started || client->phase != PHASE_RUNNING) return;
  self->needs_listing = true;
  uv_timer_start(&self->timer, self->look_at_disk, pending_awaits_index(client) ? 0 : SETTLE_MS, 0);
}

void workspace_start(Client *client) {
  client->workspace.has_started = true;
  workspace_look_again(client);
}

void workspace_note_activity(Client *client) {
  client->workspace.last_activity = uv_now(client->server->loop);
  workspace_poll_later(client);
}

void workspace_note_change(Client *client, Str path) {
  if (client->workspace.is_active || is_gpu_file(path)) workspace_look_again(client);
}

void workspace_note_close(Client *client, Str path) {
  WorkspaceFile *file = workspace_file(client, path);
  scheduler_wake(client);
  if (!file) return;
  file->diagnostics_hash = 0;
  workspace_mark_stale(client, file);
}

bool workspace_defers(LspCall *call, Handler *handler) {
  if (!pending_defer(call, handler, STR(""))) return false;
  const Workspace *self = &call->client->workspace;
  if (self->needs_listing || !self->has_started) workspace_start(call->client);
  scheduler_wake(call->client);
  return true;
}
