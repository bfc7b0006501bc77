/*
 * What a record keeps of a buffer at one time: a summary and a sample of each of its chunks. Chunks
 * grow with their distance from the start, and do not depend on the buffer's size, so two buffers
 * can be compared as far as the shorter one goes.
 */
#pragma once

#include "base/str.h"
#include "recording/summary.h"

enum { MOST_CHUNKS = 72, COARSEST_MERGING = 3 };
#define LARGEST_BUFFER (1ULL << 44)

typedef struct {
  unsigned merging; /* a chunk is 2 to this power of the finest ones; at most COARSEST_MERGING */
  uint64_t sample;  /* the bytes kept from each end of a chunk: a multiple of 8 */
} StateDetail;

typedef struct {
  uint64_t number; /* in its record, from 1 */
  ElementType type;
  uint64_t size; /* from 1 to LARGEST_BUFFER */
  StateDetail detail;
  const Summary *chunks; /* chunk_count() of them; once read, each hash has only its low 32 bits */
  Str samples;           /* the sampled spans, one after another */
} BufferState;

/* Offsets in a buffer; `end` is excluded. */
typedef struct {
  uint64_t start, end;
} ByteSpan;

size_t chunk_count(uint64_t size, unsigned merging);

/* `index` is less than chunk_count(). */
ByteSpan chunk_span(uint64_t size, unsigned merging, size_t index);

/* Fills `spans` in order, and returns how many. They do not touch, and start at multiples of 8. */
size_t sampled_spans(uint64_t size, StateDetail detail, ByteSpan spans[MOST_CHUNKS + 1]);

/* Of a chunk at a `merging` that is at least the state's own. All zero past the buffer's end. */
Summary state_chunk(const BufferState *self, unsigned merging, size_t index);

/* The sampled bytes from `offset` to the end of their span; empty if that byte was not sampled. */
Str state_sample_at(const BufferState *self, uint64_t offset);

/* As C++ spells it. */
const char *element_type_name(ElementType type);
