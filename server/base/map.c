#include "base/map.h"

static MapEntry *probe(const Map *self, Str key) {
  for (size_t at = str_hash(key);; at++) {
    MapEntry *entry = &self->entries[at & (self->cap - 1)];
    if (!entry->key.ptr || str_eq(entry->key, key)) return entry;
  }
}

void *map_get(const Map *self, Str key) { return self->len ? probe(self, key)->value : NULL; }

static void grow(Arena *arena, Map *self) {
  Map old = *self;
  self->cap = old.cap ? old.cap * 2 : 16;
  self->entries = ARENA_ARRAY(arena, MapEntry, self->cap);
  for (size_t i = 0; i < old.cap; i++)
    if (old.entries[i].key.ptr) *probe(self, old.entries[i].key) = old.entries[i];
}

void **map_slot(Arena *arena, Map *self, Str key) {
  if (self->len * 2 >= self->cap) grow(arena, self);
  MapEntry *entry = probe(self, key);
  if (!entry->key.ptr) {
    entry->key = key.ptr ? key : STR("");
    self->len++;
  }
  return &entry->value;
}
