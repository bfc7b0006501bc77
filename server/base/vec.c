#include "base/vec.h"

#include <assert.h>

enum { MOST_RADIX_BITS = 8 };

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

static inline uint32_t key_at(const char *key) {
  uint32_t value;
  memcpy(&value, key, sizeof value);
  return value;
}

/* One round of a radix sort. */
static void distribute(char *to, const char *from, size_t count, size_t size, size_t key_offset,
                       unsigned shift, unsigned bits) {
  uint32_t places[1 << MOST_RADIX_BITS], mask = (1U << bits) - 1, total = 0;
  memset(places, 0, sizeof *places << bits);
  const char *end = from + count * size;
  for (const char *item = from; item < end; item += size)
    places[key_at(item + key_offset) >> shift & mask]++;
  for (uint32_t digit = 0; digit <= mask; digit++) {
    total += places[digit];
    places[digit] = total - places[digit];
  }
  for (const char *item = from; item < end; item += size)
    copy_item(to + places[key_at(item + key_offset) >> shift & mask]++ * size, item, size);
}

void vec_sort_by(void *items, size_t count, size_t item_size, size_t key_offset) {
  assert(key_offset + sizeof(uint32_t) <= item_size);
  uint32_t all_bits = 0, previous = 0;
  bool is_sorted = true;
  for (size_t i = 0; i < count; i++) {
    uint32_t key = key_at((char *)items + i * item_size + key_offset);
    is_sorted &= key >= previous;
    all_bits |= previous = key;
  }
  if (is_sorted) return;
  unsigned bits = count < 64 ? 4 : MOST_RADIX_BITS;
  char *spare = heap_resize(NULL, count * item_size), *from = items, *to = spare;
  for (unsigned shift = 0; shift < 32 && all_bits >> shift; shift += bits) {
    distribute(to, from, count, item_size, key_offset, shift, bits);
    char *sorted = to;
    to = from;
    from = sorted;
  }
  if (from != items) memcpy(items, from, count * item_size);
  free(spare);
}

size_t vec_count_below(const void *items, size_t count, size_t item_size, const void *key,
                       Comparison *compare) {
  size_t low = 0;
  for (size_t high = count; low < high;) {
    size_t middle = (low + high) / 2;
    if (compare((const char *)items + middle * item_size, key) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}
