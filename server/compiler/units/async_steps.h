/*
 * Work that alternates between steps on a ProjectThread and questions to the compiler. Previews and
 * an editor's queries are such work. Use it on the loop thread, but for what is marked otherwise.
 */
#pragma once

#include "compiler/pool/pool.h"
#include "compiler/units/project_thread.h"

/* Runs on another thread. `job` is the outcome of the last question; NULL in the first step. */
typedef void Step(void *self, UnitCache *unit_cache, const JobResult *job);

/* Set the members above "Private", of which only `on_trouble` may be NULL, and zero the rest. */
typedef struct {
  Pool *pool;
  ProjectThread *project_thread;
  Priority priority;
  void (*on_done)(void *self);    /* a step has asked nothing more */
  void (*on_trouble)(void *self); /* see JobRequest */
  void *self;

  /* Private. */
  ProjectTask task;
  Step *step;
  JobRequest question;
  PoolJob *job;
  JobResult outcome;
  bool has_outcome;
  Arena arena;
  void (*dispose)(void *self);
} AsyncSteps;

/* Retains `project_thread`. `on_done` is never called from inside it. */
void async_steps_start(AsyncSteps *self, Step *first);

/* From a step: once that has returned, the compiler is asked, and then `next` runs.
 * `input`, `method` and `question` are borrowed until then. */
void async_steps_ask(AsyncSteps *self, const Settings *settings, const UnitInput *input,
                     const char *method, Str question, Step *next);

void async_steps_prioritise(AsyncSteps *self, Priority priority);

/* Call it once, done or not. `dispose` is called as soon as no step runs, and may free `self`. */
void async_steps_end(AsyncSteps *self, void (*dispose)(void *self));
