/*
 * Records each path that libclang opens or asks about. Its API lists only the headers that it
 * found, while a result also rests on every place where it found none.
 */
#pragma once

#include "base/map.h"

/* Start with `FileTrace trace = {arena}`. */
typedef struct {
  Arena *arena;
  Map states; /* from a path to its state (a uint64_t of pool/dependencies.h) when first seen */
  bool saw_open, saw_stat;
} FileTrace;

/* Records into `trace` from now on. NULL stops that. */
void file_trace_set(FileTrace *trace);

/* Adds a path by hand. It is copied. */
void file_trace_add(FileTrace *self, Str path, uint64_t state);

/* False if this libclang reaches files in some other way, or has read a pipe or a device. */
bool file_trace_is_complete(const FileTrace *self);
