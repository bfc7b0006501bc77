/* Summarises buffers, and writes each state of a buffer to the record once. */
#pragma once

#include "base/map.h"
#include "recorder/core/buffers.h"
#include "recording/writer.h"

typedef struct {
  Summary chunks[MOST_CHUNKS]; /* the finest */
  uint64_t digest; /* of the bytes, their size and their type; 0 if they were not read */
} Snapshot;

/* One for each buffer of `reach`, in its arena. The device must be idle. */
Snapshot *snapshots_take(const BufferSet *reach);

/* The states that a record has. Start with the first two. */
typedef struct {
  Arena *arena;
  RecordWriter *writer;
  Map by_digest;
  uint64_t count;
} StateStore;

/*
 * The state of a snapshot, with only its number and detail; NULL if the buffer cannot be read. If
 * `detail` has a sample, the buffer must not have changed since the snapshot.
 */
const BufferState *state_store_put(StateStore *self, const BufferSet *reach, const Buffer *buffer,
                                   const Snapshot *snapshot, StateDetail detail);

/* Turns what a new allocation inherited from earlier ones into UNWRITTEN_UNIT. */
void mark_as_unwritten(Arena *scratch, const GpuRuntime *gpu, const Allocation *allocation);
