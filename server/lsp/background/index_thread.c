#include "lsp/background/index_thread.h"

#include <assert.h>

static void run_task(uv_work_t *work) {
  IndexThread *self = (IndexThread *)((char *)work - offsetof(IndexThread, work));
  if (self->drops_projects) configuration_free_projects(&self->stand_in.configuration);
  self->running->work(self->running, self);
  documents_tidy(&self->stand_in);
}

static void end_task(uv_work_t *work, int status);

static void start_next(Client *client) {
  IndexThread *self = client->workspace.thread;
  if (self->running || !self->waiting) return;
  self->running = self->waiting;
  self->waiting = self->running->next;
  self->drops_projects = client->workspace.needs_new_projects;
  client->workspace.needs_new_projects = false;
  Configuration *configuration = &self->stand_in.configuration;
  if (self->drops_projects || !configuration->overrides) {
    json_decref(configuration->overrides);
    configuration->overrides = json_deep_copy(client->configuration.overrides);
  }
  self->stand_in.workspace.is_active = client->workspace.is_active;
  uv_queue_work(client->server->loop, &self->work, run_task, end_task);
}

static void end_task(uv_work_t *work, int status) {
  (void)status; /* nothing calls uv_cancel() */
  Client *client = work->data;
  IndexThread *self = client->workspace.thread;
  IndexTask *task = self->running;
  self->running = NULL;
  task->on_done(task, client);
  documents_tidy(client);
  start_next(client);
  client_release(client);
}

static IndexThread *index_thread_new(Client *client) {
  IndexThread *self = heap_alloc(sizeof *self);
  self->stand_in.can = client->can;
  self->stand_in.quirks = client->quirks;
  self->work.data = client;
  return self;
}

void index_thread_queue(Client *client, IndexTask *task) {
  if (!client->workspace.thread) client->workspace.thread = index_thread_new(client);
  IndexTask **link = &client->workspace.thread->waiting;
  while (*link) link = &(*link)->next;
  *link = task;
  task->next = NULL;
  client_hold(client);
  start_next(client);
}

void index_thread_free(IndexThread *self) {
  if (!self) return;
  assert(!self->running && !self->waiting);
  VEC_EACH (const MapEntry, file, &self->dependencies) free(file->value);
  configuration_release(&self->stand_in.configuration);
  arena_release(&self->stand_in.scratch);
  arena_release(&self->arena);
  free(self);
}
