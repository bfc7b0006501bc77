/*
 * The answers of workers, on disk. An entry is named for all that the worker was sent, and holds
 * the dependencies of its parse. Workers write entries; the pool reads them, and so starts no
 * worker.
 */
#pragma once

#include "base/map.h"

#include <jansson.h>

/* Start zeroed. It looks at each dependency once, so use it for one batch only. */
typedef struct {
  Arena arena;
  Map states;
} AnswerCache;

void answer_cache_release(AnswerCache *self);

/* Covers the worker's build and what Clang reads of the environment. Starts every cache key. */
uint64_t toolchain_digest(Str worker_program);

/* The entry for a key; empty if there is no cache folder. */
Str answer_cache_path(Arena *arena, uint64_t key);

/* NULL unless the entry is intact and no dependency has changed. The caller owns the result. */
json_t *answer_cache_find(AnswerCache *self, Str path);

/* `answer` is JSON text, and `dependencies` a list of dependencies.h. */
void answer_cache_store(Str path, Str dependencies, Str answer);
