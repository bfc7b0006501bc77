#include "lsp/session/scheduler.h"

#include "lsp/features/diagnostics.h"
#include "lsp/features/status.h"
#include "lsp/session/client.h"
#include "lsp/session/deferred_reply.h"

enum { PAUSE_MS = 100, SLICE_NS = 1000000, STATUS_MS = 500, KEPT_SCRATCH = 4 << 20 };

void scheduler_open(Client *client) {
  Scheduler *self = &client->scheduler;
  uv_idle_init(client->server->loop, &self->idle);
  client_adopt_handle(client, &self->idle);
  uv_timer_init(client->server->loop, &self->pause);
  client_adopt_handle(client, &self->pause);
}

void scheduler_close(Client *client) {
  client_close_handle(&client->scheduler.idle);
  client_close_handle(&client->scheduler.pause);
}

void scheduler_tidy(Client *client) {
  arena_reset(&client->scratch);
  if (client->scratch.blocks && client->scratch.limit - client->scratch.next > KEPT_SCRATCH)
    arena_release(&client->scratch);
  documents_trim(client);
}

static void send_refreshes(Client *client) {
  if (!client->scheduler.views_are_stale) return;
  client->scheduler.views_are_stale = false;
  if (!client->workspace.is_active) return;
  if (client->can.inlay_hint_refresh)
    connection_request(client->connection, "workspace/inlayHint/refresh", STR(""), NULL, NULL);
  if (client->can.code_lens_refresh)
    connection_request(client->connection, "workspace/codeLens/refresh", STR(""), NULL, NULL);
  if (client->can.diagnostic_refresh && client_pulls_diagnostics(client))
    connection_request(client->connection, "workspace/diagnostic/refresh", STR(""), NULL, NULL);
}

static bool recheck_one(Client *client) {
  VEC_EACH (Document *const, open, &client->documents) {
    if ((*open)->state == SHOWN) continue;
    diagnostics_publish(*open);
    return true;
  }
  return false;
}

/* False when all is done. */
static bool work_for_a_slice(Client *client) {
  for (uint64_t end = uv_hrtime() + SLICE_NS; uv_hrtime() < end; scheduler_tidy(client)) {
    if (recheck_one(client)) continue;
    send_refreshes(client);
    if (!workspace_index_one(client)) return false;
  }
  return true;
}

static bool may_work(const Client *client) {
  return client->phase == PHASE_RUNNING && !connection_is_congested(client->connection);
}

static void on_idle(uv_idle_t *idle) {
  Client *client = idle->data;
  Scheduler *self = &client->scheduler;
  uv_idle_stop(idle);
  diagnostics_publish_edited(client);
  if (!may_work(client) || (self->is_typing && !pending_awaits_index(client))) return;

  bool has_more = work_for_a_slice(client);
  configuration_tell_problems(client);
  uint64_t now = uv_now(client->server->loop);
  if (!has_more || now >= self->next_status) {
    status_publish(client);
    self->next_status = now + STATUS_MS;
  }
  scheduler_tidy(client);
  if (has_more)
    scheduler_wake(client);
  else
    workspace_finish(client);
}

void scheduler_wake(Client *client) {
  if (client->phase == PHASE_RUNNING) uv_idle_start(&client->scheduler.idle, on_idle);
}

void scheduler_hurry(Client *client) {
  client->scheduler.is_typing = false;
  scheduler_wake(client);
}

static void on_pause(uv_timer_t *timer) { scheduler_hurry(timer->data); }

void scheduler_note_edit(Client *client) {
  client->scheduler.is_typing = true;
  uv_timer_start(&client->scheduler.pause, on_pause, PAUSE_MS, 0);
  scheduler_wake(client);
}

void scheduler_refresh_views(Client *client) {
  client->scheduler.views_are_stale = true;
  scheduler_wake(client);
}
