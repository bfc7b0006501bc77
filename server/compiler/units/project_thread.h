/*
 * Keeps the work on translation units off the loop thread. It has a Project and a UnitCache of its
 * own, which only its tasks may touch, one task at a time. Call these on the loop thread.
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

/* See UnitCache.repairs. Call it before the first task, and change the map only between tasks. */
void project_thread_set_repairs(ProjectThread *self, const Map *repairs);

/* These two count from the next task on, which also looks for headers that changed on disk. The
 * first takes over `buffers`. */
void project_thread_set_buffers(ProjectThread *self, Buffers buffers);
void project_thread_rescan(ProjectThread *self); /* files have come or gone */

typedef struct ProjectTask {
  void (*work)(void *self, UnitCache *unit_cache); /* on another thread */
  void (*on_done)(void *self);                     /* then on the loop thread */
  void *self;

  /* Private. */
  ProjectThread *project_thread; /* NULL unless it waits or runs */
  struct ProjectTask *next;
} ProjectTask;

/* Tasks are taken in order. `task` must last until its `on_done`, and may then be queued again. */
void project_thread_queue(ProjectThread *self, ProjectTask *task);

/* Calls `dispose` in place of `on_done`: at once, unless the task is running. It need not be
 * queued. */
void project_task_abandon(ProjectTask *task, void (*dispose)(void *self));
