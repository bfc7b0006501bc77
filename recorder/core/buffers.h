/* The buffers that a call can reach, and their bytes. */
#pragma once

#include "recorder/core/allocations.h"
#include "recorder/core/gpu.h"
#include "recorder/core/signature.h"

/* A buffer is seen without the padding of its rows, as the vendors choose different pitches. */
typedef struct {
  Str label; /* see RecordedBuffer */
  Allocation *allocation;
  uint64_t address, size;
  uint64_t width, pitch, column; /* all 0 without padding; `column` is that of `address` */
  ElementType type;
  ElementType pointed_type; /* of what the pointers in it point to */
  unsigned depth;           /* how many pointers in device memory lead to it */
  bool is_preceding;        /* the part of an allocation before the first pointer into it */
} Buffer;

typedef VEC(Buffer) BufferVec;

/* Start with the first three. Valid while the allocations do not change. */
typedef struct {
  Arena *arena;
  const GpuRuntime *gpu;
  Allocations *allocations;
  BufferVec buffers;
  bool is_partial; /* some could not be found, or were too many to list */
} BufferSet;

/* Adds what `address` points to, if it is in an allocation. */
void reach_pointer(BufferSet *self, Str label, uint64_t address, ParameterType type);

/* The same for each pointer in an argument. */
void reach_argument(BufferSet *self, size_t parameter, Str bytes, ParameterType type);

/* Adds each allocation of the program's own. */
void reach_everything(BufferSet *self);

/* Adds `height` rows, the buffer of a copy. */
void reach_rows(BufferSet *self, uint64_t address, uint64_t width, uint64_t height, uint64_t pitch);

/*
 * Ends the search of a launch, once the device is idle. It follows the pointers in the buffers, and
 * ends each buffer where the next one in its allocation starts.
 */
void reach_follow(BufferSet *self);

/* How much of an untyped buffer's start is searched for pointers. */
enum { POINTER_SEARCH_BYTES = 16 << 10 };

/*
 * The bytes of a span that starts at a multiple of 8, with zeros up to the next multiple; NULL on
 * failure. In untyped data, each address becomes ADDRESS_UNIT. `has_odd_address`, which may be
 * NULL, is set if looks_like_address() would have missed one.
 */
uint64_t *buffer_read(const BufferSet *reach, Arena *arena, const Buffer *buffer, ByteSpan span,
                      bool *has_odd_address);
