/* Appends to a record, so that the file is whole whenever the process dies. */
#pragma once

#include "base/strbuf.h"
#include "recording/record.h"

typedef struct {
  int descriptor;
  uint64_t length; /* of what is in the file */
  StrBuf pending;  /* set its arena before the first frame after a flush */
} RecordWriter;

/* All the bytes of a record that holds nothing yet. */
Str record_header(Arena *arena);

/*
 * Opens an existing record and locks it until the descriptor is closed. Returns 0 or a negative
 * errno, which is -EWOULDBLOCK if another process has it.
 */
int record_writer_open(RecordWriter *self, Arena *arena, const char *path);

/* Moves the pending frames into the file. Returns 0 or a negative errno. */
int record_writer_flush(RecordWriter *self);

/* Kernels and states are written in the order of their numbers, before a call names them. */
void write_vendor(RecordWriter *self, RecordedVendor vendor);
void write_kernel(RecordWriter *self, const RecordedKernel *kernel);
void write_state(RecordWriter *self, const BufferState *state);

/* What is known of a call before it is made. */
void write_call(RecordWriter *self, const RecordedCall *call);

/* The rest of the last call, which had `known` buffers when it was written. */
void write_result(RecordWriter *self, const RecordedCall *call, size_t known);

void write_exit(RecordWriter *self, uint64_t status, uint64_t signal);
