/*
 * Work that alternates between steps in a workshop and questions to the compiler. Previews and an
 * editor's queries are such work. Use it on the loop thread, but for what is marked otherwise.
 */
#pragma once

#include "semantic/pool.h"
#include "semantic/workshop.h"

/* Runs on another thread. `job` is the outcome of the last question; NULL in the first step. */
typedef void Step(void *self, Codebase *codebase, const JobResult *job);

/* Fill in the first six. */
typedef struct {
  Pool *pool;
  Workshop *workshop;
  Priority priority;
  void (*on_done)(void *self);    /* a step has asked nothing more */
  void (*on_trouble)(void *self); /* see JobRequest */
  void *self;

  /* Private. */
  Turn turn;
  Step *step;
  JobRequest question;
  PoolJob *job;
  JobResult outcome;
  bool has_outcome;
  Arena arena;
  void (*dispose)(void *self);
} Inquiry;

/* Retains the workshop. `on_done` is never called from inside it. */
void inquiry_start(Inquiry *self, Step *first);

/* From a step: once that has returned, the compiler is asked, and then `next` runs. */
void inquiry_ask(Inquiry *self, const Settings *settings, const UnitInput *input,
                 const char *method, Str question, Step *next);

void inquiry_prioritise(Inquiry *self, Priority priority);

/* Call it once, done or not. `dispose` is called as soon as no step runs, and may free the inquiry.
 */
void inquiry_end(Inquiry *self, void (*dispose)(void *self));
