#include "lsp/client/scheduler.h"

enum { PAUSE_MS = 100 };

void scheduler_open(Client *client, uv_idle_cb work) {
  Scheduler *self = &client->scheduler;
  self->work = work;
  uv_idle_init(client->server->loop, &self->idle);
  client_adopt_handle(client, &self->idle);
  uv_timer_init(client->server->loop, &self->pause);
  client_adopt_handle(client, &self->pause);
}

void scheduler_close(Client *client) {
  client_close_handle(&client->scheduler.idle);
  client_close_handle(&client->scheduler.pause);
}

void scheduler_wake(Client *client) {
  if (client->phase == PHASE_RUNNING)
    uv_idle_start(&client->scheduler.idle, client->scheduler.work);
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
