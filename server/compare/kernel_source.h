/* Finds a recorded kernel in the sources. */
#pragma once

#include "base/lines.h"
#include "port/file_set.h"
#include "recording/record.h"

typedef struct {
  const FileSetItem *file;
  Lines lines;
  Range name;
  StrVec parameters;   /* their names; empty text for one that has none */
  FindingVec findings; /* those in the kernel */
  bool uses_atomics;
} KernelSource;

/*
 * NULL if no file defines it. Of several files, it takes the one that has most of `run`'s kernels,
 * and is written for its vendor.
 */
KernelSource *find_kernel_source(Arena *arena, const FileSet *files, const RunRecord *run,
                                 const RecordedKernel *kernel);

/* The likeliest definition in one file of the kernel of that name and signature; else NULL. */
const Function *find_kernel_definition(Arena *arena, const Source *source,
                                       const RecordedKernel *kernel);
