/* For a mutex that is held for microseconds, which is less than it takes to sleep and wake. */
#pragma once

#include <uv.h>

static inline void lock_briefly(uv_mutex_t *mutex) {
  enum { TRIES = 4000 };
  for (int i = 0; i < TRIES; i++)
    if (uv_mutex_trylock(mutex) == 0) return;
  uv_mutex_lock(mutex);
}
