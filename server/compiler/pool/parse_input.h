/* All that libclang needs for one parse. */
#pragma once

#include "base/vec.h"

typedef struct {
  Str path, text; /* replaces the file on disk, which need not exist */
  uint64_t digest;
} InputFile;

/* All but `files` names the unit; a change in those is a reparse. */
typedef struct {
  Str path;
  StrVec arguments;
  bool is_hip, is_cuda; /* against the headers of that toolkit */
  bool skips_bodies;    /* of the functions in headers */
  unsigned lanes;       /* for HIP headers that need the wavefront size as a macro; else 0 */

  /* What the unit begins with, to be precompiled once for all that begin so. May be empty. */
  Str opening;
  StrVec opening_arguments;

  VEC(InputFile) files;
} UnitInput;
