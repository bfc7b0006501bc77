/* The timers and flags that decide when a client's work is done. */
#pragma once

#include "lsp/client/document_state.h"

/* See client/scheduler.h. */
typedef struct {
  uv_idle_t idle;
  uv_idle_cb work; /* what `idle` calls */
  uv_timer_t pause;
  bool is_typing;
  bool views_are_stale;
  uint64_t next_status;
} Scheduler;

/* See background/parse_scheduler.h. */
typedef struct {
  uv_timer_t timer;
  struct ParseProject *projects; /* one for each project */
  Document *focus;               /* the last to be opened or edited */
  uint64_t quiet_at;             /* when the other documents may have their turn */
  void (*on_new_commands)(Client *client);
} ParseScheduler;
