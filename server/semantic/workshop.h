/*
 * Keeps the work on a codebase off the loop thread. A workshop has a project and a codebase of its
 * own, which only its turns may touch, one turn at a time. Call these on the loop thread.
 */
#pragma once

#include "semantic/buffers.h"
#include "semantic/codebase.h"

#include <uv.h>

typedef struct Workshop Workshop;

/* Copies its arguments; they are those of project_new() and codebase_new(). Counted references. */
Workshop *workshop_new(uv_loop_t *loop, Str root, const json_t *overrides, bool with_review);
Workshop *workshop_retain(Workshop *self);
void workshop_release(Workshop *self);

/* These two count from the next turn on, which also looks for headers that changed on disk. The
 * first takes over `buffers`. */
void workshop_set_buffers(Workshop *self, Buffers buffers);
void workshop_rescan(Workshop *self); /* files have come or gone */

typedef struct Turn {
  void (*work)(void *self, Codebase *codebase); /* on another thread */
  void (*on_done)(void *self);                  /* then on the loop thread */
  void *self;

  /* Private. */
  Workshop *workshop; /* NULL unless it waits or runs */
  struct Turn *next;
} Turn;

/* Turns are taken in order. `turn` must last until its `on_done`, and may then be queued again. */
void workshop_queue(Workshop *self, Turn *turn);

/* Calls `dispose` in place of `on_done`: at once, unless the turn is running. It need not be
 * queued. */
void turn_abandon(Turn *turn, void (*dispose)(void *self));
