/* Parses each translation unit of a tree as HIP, as its port would leave it, several at a time. */
#pragma once

#include "base/lines.h"
#include "port/file_set.h"
#include "project/parallel.h"

typedef struct {
  const json_t *overrides; /* as for project_new(); may be NULL */
  bool with_review;        /* the port takes the fixes that need review too */
  unsigned jobs;           /* parses at once; 0 for one on each core */
  Progress progress;       /* may be zeroed; what it returns is ignored */
} RepairRequest;

typedef struct {
  FileSetItem *file;
  FindingVec findings; /* the compiler's, sorted and without fixes; never empty */
  Lines lines;         /* of the text that their ranges are in */
} CheckedFile;

typedef struct {
  size_t units, parsed;   /* the translation units with GPU code, and those with no error */
  Str unavailable;        /* sentences on why some could not be parsed at all; else empty */
  bool is_out_of_memory;  /* Clang could not finish some unit */
  VEC(CheckedFile) files; /* those with findings, in the tree's order */
} RepairResult;

/*
 * Runs an event loop of its own, and returns when all are parsed. The result lives in `arena`. It
 * gives the tree's files their `own_names`, and standard input its `text`. It writes none of them.
 */
RepairResult repair_loop_run(Arena *arena, FileSet *file_set, const RepairRequest *request);
