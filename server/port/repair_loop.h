/*
 * Checks a port with the compiler before it is made. It parses each translation unit as HIP, as the
 * port would leave it, turns errors into repairs, and parses again what those change.
 */
#pragma once

#include "compiler/units/open_buffers.h"
#include "port/file_set.h"
#include "project/parallel.h"

typedef struct {
  const json_t *overrides; /* as for project_new(); may be NULL */
  const json_t *flags;     /* those of them that the command line gave; see rocm_trusted() */
  bool with_review;        /* the port takes the fixes that need review too */
  unsigned jobs;           /* parses at once; 0 for one on each core */
  Progress progress;       /* may be zeroed */
  const Buffers *buffers;  /* an editor's texts, which the projects have too; may be NULL */
} RepairRequest;

/* What is known of whether the port compiles. */
typedef struct {
  size_t units;    /* the translation units with GPU code */
  size_t compiled; /* those with no error in any pass */
  size_t unchecked;
  Str unavailable; /* sentences on why those could not be parsed at all */
  Str target;      /* "ROCm 7.2 on gfx90a and gfx1100" */
  Str unported;    /* a header that a compiled unit needs ported, though the port leaves it out */
  bool is_out_of_memory, was_cancelled;
} RepairResult;

/*
 * Runs an event loop of its own, and returns when nothing moves any more. It gives the tree's files
 * their `own_names` and `compiler_findings`, which are in `arena`, and writes none of them.
 */
RepairResult repair_loop_run(Arena *arena, FileSet *file_set, const RepairRequest *request);

/* For a workspace of several folders. It borrows from `other`. */
void repair_result_add(RepairResult *self, const RepairResult *other);

/* "3 of 4 translation units compile for ROCm 7.2 on gfx90a", or why nothing was compiled. */
Str repair_result_text(Arena *arena, const RepairResult *self);
