/* Memory that is freed all at once. Nothing here returns NULL: see base/out_of_memory.h. */
#pragma once

#include "base/str.h"

#include <stdarg.h>

#if defined(__GNUC__)
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define NEVER_NULL __attribute__((returns_nonnull))
#else
#define PRINTF_LIKE(format_index)
#define NEVER_NULL
#endif

typedef struct ArenaBlock ArenaBlock;

/* Start with `Arena arena = {0}`. One thread at a time may use it. */
typedef struct {
  ArenaBlock *blocks;
  char *next, *limit;
} Arena;

enum { ARENA_ALIGNMENT = 8 };

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define WITH_ASAN
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define WITH_ASAN
#endif

NEVER_NULL void *arena_alloc_slowly(Arena *self, size_t size);

NEVER_NULL static inline void *arena_alloc_raw(Arena *self, size_t size) {
#ifndef WITH_ASAN
  size_t rounded = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
  if (self->next && rounded <= (size_t)(self->limit - self->next)) {
    self->next += rounded;
    return self->next - rounded;
  }
#endif
  return arena_alloc_slowly(self, size);
}

/* Zeroed. */
NEVER_NULL static inline void *arena_alloc(Arena *self, size_t size) {
  return memset(arena_alloc_raw(self, size), 0, size);
}

/* For an arena that is about to use megabytes: large pages spare it most page faults. */
void arena_expect_much(Arena *self);

/* Keeps the first `old_size` bytes; the rest is not zeroed. */
NEVER_NULL void *arena_grow(Arena *self, void *memory, size_t old_size, size_t new_size);

/* Frees every allocation but keeps the largest block, so that a loop touches no new pages. */
void arena_reset(Arena *self);
void arena_release(Arena *self);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (count)))

/* A NUL follows each of these results, so `.ptr` is also a C string. */
Str str_copy(Arena *arena, Str text);
Str str_lower(Arena *arena, Str text);
Str str_concat(Arena *arena, Str a, Str b);
Str str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
Str str_vformat(Arena *arena, const char *format, va_list arguments);

/* For what outlives any arena; pair with free(). */
NEVER_NULL void *heap_alloc(size_t size); /* zeroed */
NEVER_NULL void *heap_resize(void *memory, size_t size);
