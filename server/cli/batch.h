/* Works on many files at once, and hands the results over in their order. */
#pragma once

#include "base/arena.h"

typedef struct {
  void *self;

  /* On any thread. `scratch` is reset after it; the result and all it points to go into `kept`. */
  void *(*work)(void *self, Arena *scratch, Arena *kept, size_t index);

  /* One at a time, by rising index. `kept` is released after it. */
  void (*collect)(void *self, size_t index, void *result);
} Batch;

/* `jobs` may be 0, for one thread on each core. */
void batch_run(const Batch *batch, size_t count, unsigned jobs);
