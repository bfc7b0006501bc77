#include "base/map.h"

static uint32_t mask_of(const Map *self) { return (uint32_t)self->cap * 2 - 1; }

static MapEntry *entry_in(const Map *self, uint32_t slot) {
  return &self->items[(slot & mask_of(self)) - 1];
}

/* The slot of `key`, or the free one that it would take. */
static inline uint32_t *probe(const Map *self, Str key, uint32_t hash) {
  uint32_t mask = mask_of(self);
  for (uint32_t at = hash;; at++) {
    uint32_t *slot = &self->slots[at & mask];
    if (!*slot || (!((*slot ^ hash) & ~mask) && str_eq(entry_in(self, *slot)->key, key)))
      return slot;
  }
}

void *map_get_hashed(const Map *self, Str key, uint32_t hash) {
  uint32_t slot = self->len ? *probe(self, key, hash) : 0;
  return slot ? entry_in(self, slot)->value : NULL;
}

void *map_get(const Map *self, Str key) {
  return self->len ? map_get_hashed(self, key, str_hash(key)) : NULL;
}

void map_reserve(Arena *arena, Map *self, size_t count) {
  if (count <= self->cap) return;
  for (self->cap = 8; self->cap < count;) self->cap *= 2;
  self->items =
      arena_grow(arena, self->items, self->len * sizeof(MapEntry), self->cap * sizeof(MapEntry));
  self->slots = ARENA_ARRAY(arena, uint32_t, self->cap * 2);
  for (uint32_t i = 0; i < self->len; i++) {
    uint32_t hash = str_hash(self->items[i].key);
    *probe(self, self->items[i].key, hash) = (hash & ~mask_of(self)) | (i + 1);
  }
}

void **map_slot(Arena *arena, Map *self, Str key) {
  if (self->len == self->cap) map_reserve(arena, self, self->len + 1);
  uint32_t hash = str_hash(key), *slot = probe(self, key, hash);
  if (!*slot) {
    self->items[self->len++] = (MapEntry){key.ptr ? key : STR("")};
    *slot = (hash & ~mask_of(self)) | (uint32_t)self->len;
  }
  return &entry_in(self, *slot)->value;
}
