#include "compiler/units/project_thread.h"

#include "protocol/library_memory.h"

#include <assert.h>

/* What has happened since the last task began. */
typedef struct {
  Buffers buffers;
  bool has_buffers, needs_rescan;
} Changes;

struct ProjectThread {
  uv_loop_t *loop;
  uv_work_t work;
  unsigned references;
  ProjectTask *running, *waiting;
  Changes changes;
  atomic_bool is_abandoned;

  /* The running task's. */
  Arena arena;
  Str root;
  json_t *overrides;
  bool with_review;
  const Map *repairs;
  Changes taken_changes;
  Buffers buffers;
  Project *project;
  UnitCache *unit_cache;
};

ProjectThread *project_thread_new(uv_loop_t *loop, Str root, const json_t *overrides,
                                  bool with_review) {
  thread_pool_start();
  ProjectThread *self = heap_alloc(sizeof *self);
  self->loop = loop;
  self->work.data = self;
  self->root = str_copy(&self->arena, root);
  self->overrides = json_deep_copy(overrides);
  self->with_review = with_review;
  return project_thread_retain(self);
}

ProjectThread *project_thread_retain(ProjectThread *self) {
  self->references++;
  return self;
}

void project_thread_release(ProjectThread *self) {
  assert(self->references > 0);
  if (--self->references) return;
  assert(!self->running);
  unit_cache_free(self->unit_cache);
  project_free(self->project);
  buffers_release(&self->buffers);
  buffers_release(&self->changes.buffers);
  json_decref(self->overrides);
  arena_release(&self->arena);
  free(self);
}

void project_thread_set_buffers(ProjectThread *self, Buffers buffers) {
  buffers_release(&self->changes.buffers);
  self->changes.buffers = buffers;
  self->changes.has_buffers = true;
}

void project_thread_set_repairs(ProjectThread *self, const Map *repairs) {
  assert(!self->project);
  self->repairs = repairs;
}

void project_thread_rescan(ProjectThread *self) { self->changes.needs_rescan = true; }

static void run_task(uv_work_t *work) {
  ProjectThread *self = work->data;
  const Changes *changes = &self->taken_changes;
  if (!self->project) {
    self->project = project_new(self->root, self->overrides);
    self->unit_cache = unit_cache_new(self->project, self->with_review);
    self->unit_cache->repairs = self->repairs;
    self->unit_cache->is_abandoned = &self->is_abandoned;
  }
  if (changes->has_buffers) {
    buffers_lend(&changes->buffers, &self->buffers, self->project);
    buffers_release(&self->buffers);
    self->buffers = changes->buffers;
    project_refresh(self->project);
  }
  if (changes->needs_rescan) project_rescan(self->project);
  self->running->work(self->running->self, self->unit_cache);
}

static void end_task(uv_work_t *work, int status);

static void start_next(ProjectThread *self) {
  if (self->running || !self->waiting) return;
  self->running = self->waiting;
  self->waiting = self->running->next;
  self->taken_changes = self->changes;
  self->changes = (Changes){0};
  atomic_store(&self->is_abandoned, false);
  project_thread_retain(self);
  uv_queue_work(self->loop, &self->work, run_task, end_task);
}

static void end_task(uv_work_t *work, int status) {
  (void)status; /* nothing calls uv_cancel() */
  ProjectThread *self = work->data;
  ProjectTask *task = self->running;
  self->running = NULL;
  task->project_thread = NULL;
  task->on_done(task->self);
  start_next(self);
  project_thread_release(self);
}

void project_thread_queue(ProjectThread *self, ProjectTask *task) {
  assert(!task->project_thread); /* it neither waits nor runs */
  ProjectTask **link = &self->waiting;
  while (*link) link = &(*link)->next;
  *link = task;
  task->next = NULL;
  task->project_thread = self;
  start_next(self);
}

void project_task_abandon(ProjectTask *task, void (*dispose)(void *self)) {
  ProjectThread *project_thread = task->project_thread;
  if (project_thread && project_thread->running == task) {
    task->on_done = dispose;
    atomic_store(&project_thread->is_abandoned, true);
    return;
  }
  if (project_thread) {
    ProjectTask **link = &project_thread->waiting;
    while (*link != task) link = &(*link)->next;
    *link = task->next;
  }
  dispose(task->self);
}
