/* Growing arrays in an arena. Start zeroed. A push may move the items. */
#pragma once

#include "base/arena.h"

#include <stdlib.h>

// NOLINTBEGIN(bugprone-macro-parentheses): types and declared names cannot take parentheses.
#define VEC(Type)                                                                                  \
  struct {                                                                                         \
    Type *items;                                                                                   \
    size_t len, cap;                                                                               \
  }

/* Do not push to `vec` inside the loop. */
#define VEC_EACH(Type, item, vec)                                                                  \
  for (Type *item = (vec)->items; item && item != (vec)->items + (vec)->len; item++)
// NOLINTEND(bugprone-macro-parentheses)

/* The item is the last argument, and may be a compound literal. */
#define VEC_PUSH(arena, vec, ...)                                                                  \
  ((vec)->items = vec_reserve(arena, (vec)->items, &(vec)->cap, (vec)->len, sizeof *(vec)->items), \
   (vec)->items[(vec)->len] = (__VA_ARGS__), (void)(vec)->len++)

#define VEC_LAST(vec) (&(vec)->items[(vec)->len - 1])

/* Stable, and linear on what is nearly in order, as most lists here are. */
#define VEC_SORT(vec, compare) vec_sort((vec)->items, (vec)->len, sizeof *(vec)->items, compare)

typedef int Comparison(const void *, const void *);
void vec_sort(void *items, size_t count, size_t item_size, Comparison *compare);

/* Of a sorted vector: the index of the first item that is not less than `*key`. */
#define VEC_COUNT_BELOW(vec, key, compare)                                                         \
  vec_count_below((vec)->items, (vec)->len, sizeof *(vec)->items, key, compare)

size_t vec_count_below(const void *items, size_t count, size_t item_size, const void *key,
                       Comparison *compare);

/* As stable as VEC_SORT, and far quicker on long lists that are not in order. `key` names a
 * uint32_t member.
 */
#define VEC_SORT_BY(vec, Type, key)                                                                \
  vec_sort_by((vec)->items, (vec)->len, sizeof(Type), offsetof(Type, key))

void vec_sort_by(void *items, size_t count, size_t item_size, size_t key_offset);

typedef VEC(Str) StrVec;
typedef VEC(Range) RangeVec;

NEVER_NULL static inline void *vec_reserve(Arena *arena, void *items, size_t *cap, size_t len,
                                           size_t item_size) {
  if (items && len < *cap) return items;
  *cap = len ? len * 2 : (item_size > 16 ? 2 : 4);
  return items ? arena_grow(arena, items, len * item_size, *cap * item_size)
               : arena_alloc_raw(arena, *cap * item_size);
}

static inline bool strvec_contains(const StrVec *vec, Str text) {
  VEC_EACH (const Str, item, vec)
    if (str_eq(*item, text)) return true;
  return false;
}

static inline int compare_strs(const void *a, const void *b) {
  return str_compare(*(const Str *)a, *(const Str *)b);
}

static inline int compare_sizes(size_t a, size_t b) { return (a > b) - (a < b); }
