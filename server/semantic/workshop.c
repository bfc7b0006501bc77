#include "semantic/workshop.h"

/* What has happened since the last turn began. */
typedef struct {
  Buffers buffers;
  bool has_buffers, needs_rescan;
} News;

struct Workshop {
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
  Codebase *codebase;
};

Workshop *workshop_new(uv_loop_t *loop, Str root, const json_t *overrides, bool with_review) {
  Workshop *self = heap_alloc(sizeof *self);
  self->loop = loop;
  self->work.data = self;
  self->root = str_copy(&self->arena, root);
  self->overrides = json_deep_copy(overrides);
  self->with_review = with_review;
  return workshop_retain(self);
}

Workshop *workshop_retain(Workshop *self) {
  self->references++;
  return self;
}

void workshop_release(Workshop *self) {
  if (--self->references) return;
  codebase_free(self->codebase);
  project_free(self->project);
  buffers_release(&self->buffers);
  buffers_release(&self->news.buffers);
  json_decref(self->overrides);
  arena_release(&self->arena);
  free(self);
}

void workshop_set_buffers(Workshop *self, Buffers buffers) {
  buffers_release(&self->news.buffers);
  self->news.buffers = buffers;
  self->news.has_buffers = true;
}

void workshop_rescan(Workshop *self) { self->news.needs_rescan = true; }

static void take_turn(uv_work_t *work) {
  Workshop *self = work->data;
  const News *news = &self->taken_news;
  if (!self->project) {
    self->project = project_new(self->root, self->overrides);
    self->codebase = codebase_new(self->project, self->with_review);
    self->codebase->is_abandoned = &self->is_abandoned;
  }
  if (news->has_buffers) {
    buffers_lend(&news->buffers, &self->buffers, self->project);
    buffers_release(&self->buffers);
    self->buffers = news->buffers;
    project_refresh(self->project);
  }
  if (news->needs_rescan) project_rescan(self->project);
  self->running->work(self->running->self, self->codebase);
}

static void end_turn(uv_work_t *work, int status);

static void start_next(Workshop *self) {
  if (self->running || !self->waiting) return;
  self->running = self->waiting;
  self->waiting = self->running->next;
  self->taken_news = self->news;
  self->news = (News){0};
  atomic_store(&self->is_abandoned, false);
  workshop_retain(self);
  uv_queue_work(self->loop, &self->work, take_turn, end_turn);
}

static void end_turn(uv_work_t *work, int status) {
  (void)status; /* nothing calls uv_cancel() */
  Workshop *self = work->data;
  Turn *turn = self->running;
  self->running = NULL;
  turn->workshop = NULL;
  turn->on_done(turn->self);
  start_next(self);
  workshop_release(self);
}

void workshop_queue(Workshop *self, Turn *turn) {
  Turn **link = &self->waiting;
  while (*link) link = &(*link)->next;
  *link = turn;
  turn->next = NULL;
  turn->workshop = self;
  start_next(self);
}

void turn_abandon(Turn *turn, void (*dispose)(void *self)) {
  Workshop *workshop = turn->workshop;
  if (workshop && workshop->running == turn) {
    turn->on_done = dispose;
    atomic_store(&workshop->is_abandoned, true);
    return;
  }
  if (workshop) {
    Turn **link = &workshop->waiting;
    while (*link != turn) link = &(*link)->next;
    *link = turn->next;
  }
  dispose(turn->self);
}
