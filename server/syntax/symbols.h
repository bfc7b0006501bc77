/* The table of a file's distinct names. Private to this folder; the lexer inlines the look-up. */
#pragma once

#include "syntax/source.h"

void symbols_init(Arena *arena, Source *source);

/* A name's first and last 8 bytes. With its length, they are the whole of nearly every name. */
typedef struct {
  uint64_t head, tail;
} NameKey;

/* `room` bytes can be read at `name.ptr`. */
static inline NameKey name_key(Str name, size_t room) {
  static const unsigned char MASKS[16] = {255, 255, 255, 255, 255, 255, 255, 255};
  NameKey key = {0};
  if (name.len > 8) {
    memcpy(&key.head, name.ptr, 8);
    memcpy(&key.tail, name.ptr + name.len - 8, 8);
  } else if (room >= 8) {
    uint64_t mask;
    memcpy(&mask, MASKS + 8 - name.len, 8);
    memcpy(&key.head, name.ptr, 8);
    key.head &= mask;
  } else if (name.len) {
    memcpy(&key.head, name.ptr, name.len);
  }
  return key;
}

static inline uint32_t name_hash(Str name, NameKey key) {
  if (name.len > 16) return str_hash(name);
  return (uint32_t)((key.head * 0x9E3779B97F4A7C15U ^ key.tail ^ key.head >> 29) *
                        0xD6E8FEB86659FD93U >>
                    32);
}

/* The slot that holds the name's index in Source.symbols, or the free one that would. */
static inline uint32_t *symbols_slot(const Source *source, Str name, NameKey key, uint32_t hash) {
  for (uint32_t at = hash;; at++) {
    uint32_t *slot = &source->symbol_slots[at & source->symbol_mask];
    const Symbol *symbol = &source->symbols.items[*slot];
    if (*slot == 0 ||
        (symbol->head == key.head && symbol->tail == key.tail && symbol->name.len == name.len &&
         (name.len <= 16 || memcmp(symbol->name.ptr, name.ptr, name.len) == 0)))
      return slot;
  }
}

uint32_t symbols_add(Arena *arena, Source *source, uint32_t *slot, const Symbol *symbol);

/* Borrows `name`. Returns its index in Source.symbols. */
static inline uint32_t symbols_intern(Arena *arena, Source *source, Str name, size_t room) {
  NameKey key = name_key(name, room);
  uint32_t hash = name_hash(name, key), *slot = symbols_slot(source, name, key, hash);
  return *slot ? *slot
               : symbols_add(arena, source, slot, &(Symbol){name, key.head, key.tail, hash});
}
