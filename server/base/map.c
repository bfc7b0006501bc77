#include "base/map.h"

static inline MapEntry *probe(const Map *self, Str key) {
  for (size_t at = str_hash(key);; at++) {
    MapEntry *entry = &self->entries[at & (self->cap - 1)];
    if (!entry->key.ptr || str_eq(entry->key, key)) return entry;
  }
}

void *map_get(const Map *self, Str key) { return self->len ? probe(self, key)->value : NULL; }

void map_reserve(Arena *arena, Map *self, size_t count) {
  if (count * 2 <= self->cap) return;
  Map old = *self;
  for (self->cap = 16; self->cap < count * 2;) self->cap *= 2;
  self->entries = ARENA_ARRAY(arena, MapEntry, self->cap);
  for (size_t i = 0; i < old.cap; i++)
    if (old.entries[i].key.ptr) *probe(self, old.entries[i].key) = old.entries[i];
}

void **map_slot(Arena *arena, Map *self, Str key) {
  if (self->len * 2 >= self->cap) map_reserve(arena, self, self->len + 1);
  MapEntry *entry = probe(self, key);
  if (!entry->key.ptr) {
    entry->key = key.ptr ? key : STR("");
    self->len++;
  }
  return &entry->value;
}
