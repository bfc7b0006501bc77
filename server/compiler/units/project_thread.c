#include "compiler/units/project_thread.h"

#include "protocol/library_memory.h"

/* What has happened since the last turn began. */
typedef struct {
  Buffers buffers;
  bool has_buffers, needs_rescan;
} News;

struct ProjectThread {
  uv_loop_t *loop;
  uv_work_t work;
  unsigned references;
  Turn *running, *waiting;
  News news;
  atomic_bool is_abandoned;

  /* The running turn's. */
  Arena arena;
  Str root;
  json_t *overrides;
  bool with_review;
  News taken_news;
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
  if (--self->references) return;
  unit_cache_free(self->unit_cache);
  project_free(self->project);
  buffers_release(&self->buffers);
  buffers_release(&self->news.buffers);
  json_decref(self->overrides);
  arena_release(&self->arena);
  free(self);
}

void project_thread_set_buffers(ProjectThread *self, Buffers buffers) {
  buffers_release(&self->news.buffers);
  self->news.buffers = buffers;
  self->news.has_buffers = true;
}

void project_thread_rescan(ProjectThread *self) { self->news.needs_rescan = true; }

static void take_turn(uv_work_t *work) {
  ProjectThread *self = work->data;
  const News *news = &self->taken_news;
  if (!self->project) {
    self->project = project_new(self->root, self->overrides);
    self->unit_cache = unit_cache_new(self->project, self->with_review);
    self->unit_cache->is_abandoned = &self->is_abandoned;
  }
  if (news->has_buffers) {
    buffers_lend(&news->buffers, &self->buffers, self->project);
    buffers_release(&self->buffers);
    self->buffers = news->buffers;
    project_refresh(self->project);
  }
  if (news->needs_rescan) project_rescan(self->project);
  self->running->work(self->running->self, self->unit_cache);
}

static void end_turn(uv_work_t *work, int status);

static void start_next(ProjectThread *self) {
  if (self->running || !self->waiting) return;
  self->running = self->waiting;
  self->waiting = self->running->next;
  self->taken_news = self->news;
  self->news = (News){0};
  atomic_store(&self->is_abandoned, false);
  project_thread_retain(self);
  uv_queue_work(self->loop, &self->work, take_turn, end_turn);
}

static void end_turn(uv_work_t *work, int status) {
  (void)status; /* nothing calls uv_cancel() */
  ProjectThread *self = work->data;
  Turn *turn = self->running;
  self->running = NULL;
  turn->project_thread = NULL;
  turn->on_done(turn->self);
  start_next(self);
  project_thread_release(self);
}

void project_thread_queue(ProjectThread *self, Turn *turn) {
  Turn **link = &self->waiting;
  while (*link) link = &(*link)->next;
  *link = turn;
  turn->next = NULL;
  turn->project_thread = self;
  start_next(self);
}

void turn_abandon(Turn *turn, void (*dispose)(void *self)) {
  ProjectThread *project_thread = turn->project_thread;
  if (project_thread && project_thread->running == turn) {
    turn->on_done = dispose;
    atomic_store(&project_thread->is_abandoned, true);
    return;
  }
  if (project_thread) {
    Turn **link = &project_thread->waiting;
    while (*link != turn) link = &(*link)->next;
    *link = turn->next;
  }
  dispose(turn->self);
}
