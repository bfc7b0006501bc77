#include "base/vec.h"

typedef struct {
  size_t size;
  Comparison *compare;
  char *spare; /* for half the items */
} Sorter;

/* Most items are a few words, which a loop copies sooner than a call does. */
static inline void copy_item(char *to, const char *from, size_t size) {
  if (size % sizeof(uint64_t))
    memcpy(to, from, size);
  else
    for (size_t at = 0; at < size; at += sizeof(uint64_t))
      memcpy(to + at, from + at, sizeof(uint64_t));
}

static void merge_sort(const Sorter *self, char *items, size_t count) {
  size_t size = self->size, half = count / 2;
  char *right = items + half * size, *end = items + count * size;
  if (half > 1) merge_sort(self, items, half);
  if (count - half > 1) merge_sort(self, right, count - half);
  if (self->compare(right - size, right) <= 0) return;

  const char *left = memcpy(self->spare, items, half * size), *left_end = left + half * size;
  for (; left < left_end && right < end; items += size) {
    bool takes_left = self->compare(left, right) <= 0;
    copy_item(items, takes_left ? left : right, size);
    left += takes_left ? size : 0;
    right += takes_left ? 0 : size;
  }
  memcpy(items, left, (size_t)(left_end - left));
}

void vec_sort(void *items, size_t count, size_t item_size, Comparison *compare) {
  if (count < 2) return;
  Sorter sorter = {item_size, compare, heap_resize(NULL, count / 2 * item_size)};
  merge_sort(&sorter, items, count);
  free(sorter.spare);
}
