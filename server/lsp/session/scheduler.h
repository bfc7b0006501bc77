/*
 * Decides when a client's work is done. The text being edited is published at once. Other open
 * texts, the index and the status wait for a pause in typing, and go in slices between messages.
 */
#pragma once

#include "lsp/session/server.h"

typedef struct {
  uv_idle_t idle;
  uv_timer_t pause;
  bool is_typing;
  bool views_are_stale;
  uint64_t next_status;
} Scheduler;

void scheduler_open(Client *client);
void scheduler_close(Client *client);

/* There may be work to do. */
void scheduler_wake(Client *client);

/* The same, and it should not wait for a pause. */
void scheduler_hurry(Client *client);

void scheduler_note_edit(Client *client);

/* Has the client ask again for hints, lenses and pulled diagnostics, though no text changed. */
void scheduler_refresh_views(Client *client);

/* Frees what the last piece of work needed. */
void scheduler_tidy(Client *client);
