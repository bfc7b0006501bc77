/* Works on many files at once, and hands the results over in their order. */
#pragma once

#include "base/arena.h"

/* Told after each file, on any thread but one at a time. False cancels the rest. May be zeroed. */
typedef struct {
  void *self;
  bool (*report)(void *self, size_t done, size_t total);
} Progress;

typedef struct {
  void *self;

  /* On any thread. `scratch` is reset after it; the result and all it points to go into `kept`. */
  void *(*work)(void *self, Arena *scratch, Arena *kept, size_t index);

  /* One at a time, by rising index. `kept` is released after it. */
  void (*collect)(void *self, size_t index, void *result);

  Progress progress;
  const size_t *order; /* the indexes, in the order to work on them; NULL for rising */
} Batch;

/* `jobs` may be 0, for one thread on each core. False if it was cancelled. */
bool batch_run(const Batch *batch, size_t count, unsigned jobs);
