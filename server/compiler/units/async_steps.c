#include "compiler/units/async_steps.h"

#include <assert.h>

static void run_step(void *steps, UnitCache *unit_cache) {
  AsyncSteps *self = steps;
  Step *step = self->step;
  self->step = NULL;
  step(self->self, unit_cache, self->has_outcome ? &self->outcome : NULL);
}

static void forget_outcome(AsyncSteps *self) {
  json_decref((json_t *)self->outcome.answer);
  self->outcome.answer = NULL;
}

static void on_answered(void *steps, const JobResult *job) {
  AsyncSteps *self = steps;
  self->job = NULL;
  self->outcome = (JobResult){job->status, json_incref((json_t *)job->answer),
                              str_copy(&self->arena, job->why), job->is_out_of_memory};
  self->has_outcome = true;
  project_thread_queue(self->project_thread, &self->task);
}

static void on_trouble(void *steps) {
  const AsyncSteps *self = steps;
  if (self->on_trouble) self->on_trouble(self->self);
}

static void after_step(void *steps) {
  AsyncSteps *self = steps;
  forget_outcome(self);
  if (!self->step) {
    self->on_done(self->self);
    return;
  }
  self->question.priority = self->priority;
  self->job = pool_submit(self->pool, &self->question);
}

void async_steps_start(AsyncSteps *self, Step *first) {
  assert(self->pool && self->project_thread && self->on_done && first);
  self->step = first;
  self->task = (ProjectTask){run_step, after_step, self};
  project_thread_queue(project_thread_retain(self->project_thread), &self->task);
}

void async_steps_ask(AsyncSteps *self, const Settings *settings, const UnitInput *input,
                     const char *method, Str question, Step *next) {
  assert(!self->step && next); /* one question for each step */
  self->step = next;
  self->question = (JobRequest){input,
                                method,
                                question,
                                .memory_budget = settings->memory_budget,
                                .time_limit = settings->time_limit,
                                .on_done = on_answered,
                                .self = self,
                                .on_trouble = on_trouble};
}

void async_steps_prioritise(AsyncSteps *self, Priority priority) {
  self->priority = priority;
  if (self->job) pool_prioritise(self->job, priority);
}

static void release(void *steps) {
  AsyncSteps *self = steps;
  ProjectThread *project_thread = self->project_thread;
  forget_outcome(self);
  arena_release(&self->arena);
  self->dispose(self->self);
  project_thread_release(project_thread);
}

void async_steps_end(AsyncSteps *self, void (*dispose)(void *self)) {
  if (self->job) pool_cancel(self->job);
  self->dispose = dispose;
  project_task_abandon(&self->task, release);
}
