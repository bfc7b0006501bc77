/*
 * Keeps the work on a codebase off the loop thread. A workshop has a project and a codebase of its
 * own, which only its turns may touch, one turn at a time. Call these on the loop thread.
 */
#pragma once

#include "compiler/units/open_buffers.h"
#include "compiler/units/unit_cache.h"

#include <uv.h>

typedef struct ProjectThread ProjectThread;

/* Copies its arguments; they are those of project_new() and unit_cache_new(). Counted references.
 */
ProjectThread *project_thread_new(uv_loop_t *loop, Str root, const json_t *overrides,
                                  bool with_review);
ProjectThread *project_thread_retain(ProjectThread *self);
void project_thread_release(ProjectThread *self);

/* These two count from the next turn on, which also looks for headers that changed on disk. The
 * first takes over `buffers`. */
void project_thread_set_buffers(ProjectThread *self, Buffers buffers);
void project_thread_rescan(ProjectThread *self); /* files have come or gone */

typedef struct Turn {
  void (*work)(void *self, UnitCache *unit_cache); /* on another thread */
  void (*on_done)(void *self);                     /* then on the loop thread */
  void *self;

  /* Private. */
  ProjectThread *project_thread; /* NULL unless it waits or runs */
  struct Turn *next;
} Turn;

/* Turns are taken in order. `turn` must last until its `on_done`, and may then be queued again. */
void project_thread_queue(ProjectThread *self, Turn *turn);

/* Calls `dispose` in place of `on_done`: at once, unless the turn is running. It need not be
 * queued. */
void turn_abandon(Turn *turn, void (*dispose)(void *self));
