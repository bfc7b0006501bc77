#include "semantic/inquiry.h"

static void run_step(void *inquiry, Codebase *codebase) {
  Inquiry *self = inquiry;
  Step *step = self->step;
  self->step = NULL;
  step(self->self, codebase, self->has_outcome ? &self->outcome : NULL);
}

static void forget_outcome(Inquiry *self) {
  json_decref((json_t *)self->outcome.answer);
  self->outcome.answer = NULL;
}

static void on_answered(void *inquiry, const JobResult *job) {
  Inquiry *self = inquiry;
  self->job = NULL;
  self->outcome = (JobResult){job->status, json_incref((json_t *)job->answer),
                              str_copy(&self->arena, job->why)};
  self->has_outcome = true;
  workshop_queue(self->workshop, &self->turn);
}

static void on_trouble(void *inquiry) {
  const Inquiry *self = inquiry;
  if (self->on_trouble) self->on_trouble(self->self);
}

static void after_step(void *inquiry) {
  Inquiry *self = inquiry;
  forget_outcome(self);
  if (!self->step) {
    self->on_done(self->self);
    return;
  }
  self->question.priority = self->priority;
  self->job = pool_submit(self->pool, &self->question);
}

void inquiry_start(Inquiry *self, Step *first) {
  self->step = first;
  self->turn = (Turn){run_step, after_step, self};
  workshop_queue(workshop_retain(self->workshop), &self->turn);
}

void inquiry_ask(Inquiry *self, const Settings *settings, const UnitInput *input,
                 const char *method, Str question, Step *next) {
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

void inquiry_prioritise(Inquiry *self, Priority priority) {
  self->priority = priority;
  if (self->job) pool_prioritise(self->job, priority);
}

static void release(void *inquiry) {
  Inquiry *self = inquiry;
  Workshop *workshop = self->workshop;
  forget_outcome(self);
  arena_release(&self->arena);
  self->dispose(self->self);
  workshop_release(workshop);
}

void inquiry_end(Inquiry *self, void (*dispose)(void *self)) {
  if (self->job) pool_cancel(self->job);
  self->dispose = dispose;
  turn_abandon(&self->turn, release);
}
