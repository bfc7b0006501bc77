/* A hash map from text to pointers, in an arena. Start zeroed. Keys are borrowed. */
#pragma once

#include "base/vec.h"

typedef struct {
  Str key;
  void *value;
} MapEntry;

/* VEC_EACH goes through its entries, in the order that they came. */
typedef struct {
  MapEntry *items;
  size_t len, cap;
  /* Twice `cap` of them: 0, or a hash's top bits over an index plus one. A miss reads no entry. */
  uint32_t *slots;
} Map;

/* Makes room for `count` keys in all. */
void map_reserve(Arena *arena, Map *self, size_t count);

/* NULL when absent. */
void *map_get(const Map *self, Str key);

/* The same, for one key in many maps: `hash` is its str_hash(). */
void *map_get_hashed(const Map *self, Str key, uint32_t hash);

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
