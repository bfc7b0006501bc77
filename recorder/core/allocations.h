/* The memory that kernels can reach, by address. */
#pragma once

#include "recording/record.h"

typedef enum {
  MEMORY_DEVICE,
  MEMORY_MANAGED,
  MEMORY_PINNED,
  MEMORY_REGISTERED, /* the program's own memory, which it pinned */
  MEMORY_MAPPED,     /* a range of virtual addresses; neighbours join */
  MEMORY_VARIABLE,
} MemoryKind;

typedef struct {
  MemoryKind kind;
  uint64_t start, size;
  uint64_t width, pitch; /* of the rows of a pitched allocation; else 0 */
  Str name;              /* of a variable */
  const void *context;   /* see GpuRuntime */
  bool is_in_library;

  uint64_t number;
  ElementType type; /* as all kernels with a typed pointer to it have agreed */
  bool has_many_types;
} Allocation;

/* Start zeroed. A change moves the items. */
typedef struct {
  VEC(Allocation) sorted;
  uint64_t last_number;
} Allocations;

/* Numbers it. Anything that it overlaps is gone, unless it is the same variable once more. */
void allocations_add(Arena *arena, Allocations *self, Allocation added);

/* Removes what starts at `start`, if anything does. */
void allocations_remove(Allocations *self, uint64_t start);

/* Takes a range out of the mapped memory. */
void allocations_unmap(Arena *arena, Allocations *self, uint64_t start, uint64_t size);

/* Removes all that belongs to a context, or all there is for NULL. */
void allocations_clear(Allocations *self, const void *context);

void allocations_clear_variables(Allocations *self);

/* The one that holds `address`; else NULL. */
Allocation *allocations_find(const Allocations *self, uint64_t address);

void allocation_note_type(Allocation *self, ElementType type);

static inline bool allocation_is_on_host(const Allocation *self) {
  return self->kind == MEMORY_PINNED || self->kind == MEMORY_REGISTERED;
}
