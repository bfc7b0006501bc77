#include "lsp/session/idle_work.h"

#include "lsp/background/diagnostics.h"
#include "lsp/background/indexer.h"
#include "lsp/background/reload.h"
#include "lsp/client/scheduler.h"
#include "lsp/features/status.h"
#include "lsp/requests/deferred_reply.h"

enum { SLICE_NS = 1000000, STATUS_MS = 500 };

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

/* False when every open document is done. */
static bool recheck_for_a_slice(Client *client) {
  for (uint64_t end = uv_hrtime() + SLICE_NS; uv_hrtime() < end; documents_tidy(client))
    if (!recheck_one(client)) return false;
  return true;
}

static bool may_work(const Client *client) {
  return client->phase == PHASE_RUNNING && !connection_is_congested(client->connection);
}

void idle_work(uv_idle_t *idle) {
  Client *client = idle->data;
  Scheduler *self = &client->scheduler;
  uv_idle_stop(idle);
  diagnostics_publish_edited(client);
  if (!may_work(client) || (self->is_typing && !pending_awaits_index(client))) return;

  bool has_more = recheck_for_a_slice(client);
  if (!has_more) send_refreshes(client);
  bool is_done = !has_more && !indexer_step(client);
  configuration_tell_problems(client);
  uint64_t now = uv_now(client->server->loop);
  if (is_done || now >= self->next_status) {
    status_publish(client);
    self->next_status = now + STATUS_MS;
  }
  documents_tidy(client);
  if (has_more) scheduler_wake(client);
  if (is_done) indexer_finish(client);
}
