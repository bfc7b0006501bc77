/* A hash map from text to pointers, in an arena. Start zeroed. Keys are borrowed. */
#pragma once

#include "base/arena.h"

typedef struct {
  Str key; /* `.ptr` is NULL in a free slot */
  void *value;
} MapEntry;

typedef struct {
  MapEntry *entries;
  size_t len, cap;
} Map;

/* Makes room for `count` keys in all. */
void map_reserve(Arena *arena, Map *self, size_t count);

/* NULL when absent. */
void *map_get(const Map *self, Str key);

/* Where the value of `key` is kept; it holds NULL for a new key. Valid until the next new key. */
void **map_slot(Arena *arena, Map *self, Str key);

static inline void map_put(Arena *arena, Map *self, Str key, void *value) {
  *map_slot(arena, self, key) = value;
}

/* Uses the map as a set. False when `key` was there already. */
static inline bool map_add(Arena *arena, Map *self, Str key) {
  void **slot = map_slot(arena, self, key);
  if (*slot) return false;
  *slot = arena;
  return true;
}
