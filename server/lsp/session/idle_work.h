/* What the server does between messages: diagnostics, the index and the status, in that order. */
#pragma once

#include <uv.h>

/* For scheduler_open(). Works for about a millisecond, and wakes the scheduler if more is left. */
void idle_work(uv_idle_t *idle);
