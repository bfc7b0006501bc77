#include "recorder/core/allocations.h"

static int compare_end_with(const void *item, const void *address) {
  const Allocation *allocation = item;
  return allocation->start + allocation->size <= *(const uint64_t *)address ? -1 : 1;
}

/* The index of the first that ends after `address`. */
static size_t index_from(const Allocations *self, uint64_t address) {
  return VEC_COUNT_BELOW(&self->sorted, &address, compare_end_with);
}

Allocation *allocations_find(const Allocations *self, uint64_t address) {
  size_t at = index_from(self, address);
  bool holds = at < self->sorted.len && self->sorted.items[at].start <= address;
  return holds ? &self->sorted.items[at] : NULL;
}

static void remove_item(Allocations *self, Allocation *item) {
  memmove(item, item + 1, (size_t)(VEC_LAST(&self->sorted) - item) * sizeof *item);
  self->sorted.len--;
}

static void insert(Arena *arena, Allocations *self, Allocation added) {
  if (added.size == 0) return;
  size_t at = index_from(self, added.start);
  while (at < self->sorted.len && self->sorted.items[at].start < added.start + added.size)
    remove_item(self, &self->sorted.items[at]);
  VEC_PUSH(arena, &self->sorted, added);
  Allocation *place = &self->sorted.items[at];
  memmove(place + 1, place, (self->sorted.len - 1 - at) * sizeof added);
  *place = added;
}

/* Widens `range` over the mapped memory that holds `address`. */
static void join_mapped(const Allocations *self, Allocation *range, uint64_t address) {
  const Allocation *other = allocations_find(self, address);
  if (!other || other->kind != MEMORY_MAPPED) return;
  uint64_t end = range->start + range->size, other_end = other->start + other->size;
  if (other->start < range->start) range->start = other->start;
  range->size = (end > other_end ? end : other_end) - range->start;
  range->number = other->number;
}

void allocations_add(Arena *arena, Allocations *self, Allocation added) {
  const Allocation *old = allocations_find(self, added.start);
  if (added.size > LARGEST_BUFFER) return;
  if (old && added.kind == MEMORY_VARIABLE && str_eq(old->name, added.name)) return;
  added.number = ++self->last_number;
  if (added.name.len) added.name = str_copy(arena, added.name);
  if (added.kind == MEMORY_MAPPED) {
    join_mapped(self, &added, added.start + added.size);
    join_mapped(self, &added, added.start - 1);
  }
  insert(arena, self, added);
}

void allocations_remove(Allocations *self, uint64_t start) {
  Allocation *found = allocations_find(self, start);
  if (found && found->start == start) remove_item(self, found);
}

void allocations_unmap(Arena *arena, Allocations *self, uint64_t start, uint64_t size) {
  Allocation *found = allocations_find(self, start);
  if (!found || found->kind != MEMORY_MAPPED) return;
  Allocation below = *found, above = *found;
  uint64_t end = found->start + found->size;
  below.size = start - below.start;
  above.start = start + size;
  above.size = end > above.start ? end - above.start : 0;
  remove_item(self, found);
  insert(arena, self, below);
  insert(arena, self, above);
}

void allocations_clear(Allocations *self, const void *context) {
  size_t kept = 0;
  VEC_EACH (const Allocation, item, &self->sorted)
    if (context && item->context != context) self->sorted.items[kept++] = *item;
  self->sorted.len = kept;
}

void allocations_clear_variables(Allocations *self) {
  size_t kept = 0;
  VEC_EACH (const Allocation, item, &self->sorted)
    if (item->kind != MEMORY_VARIABLE) self->sorted.items[kept++] = *item;
  self->sorted.len = kept;
}

void allocation_note_type(Allocation *self, ElementType type) {
  if (type == ELEMENT_UNTYPED) return;
  self->has_many_types |= self->type != ELEMENT_UNTYPED && self->type != type;
  self->type = self->has_many_types ? ELEMENT_UNTYPED : type;
}
