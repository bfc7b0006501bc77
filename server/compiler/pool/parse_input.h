/* All that libclang needs for one parse. */
#pragma once

#include "base/vec.h"

typedef struct {
  Str path, text; /* replaces the file on disk, which need not exist */
  uint64_t digest;
} InputFile;

/* Whole directives, in one of the input's files. */
typedef struct {
  Str path;
  Range range;
  uint32_t line; /* of its start, from 1 */
} PrefixPiece;

/* Some of the directives that a unit begins with, precompiled once for all units that begin so. */
typedef struct {
  Str text;           /* each piece, and a line feed after it */
  Str folder;         /* where it finds a name in quotes; empty if only in the include folders */
  bool reads_project; /* this layer or one before it includes a file of the project */
  VEC(PrefixPiece) pieces;
} PrefixLayer;

/* All but `layers` and `files` names the unit; a change in its files is a reparse. */
typedef struct {
  Str path;
  StrVec arguments;
  bool is_hip, is_cuda; /* against the headers of that toolkit */
  bool skips_bodies;    /* of the functions in headers */
  unsigned lanes;       /* for HIP headers that need the wavefront size as a macro; else 0 */

  bool is_plain; /* nothing of it may be precompiled */
  /* What a kept unit has precompiled after HIP's wrapper header. It reads this text again. */
  Str opening;
  VEC(PrefixLayer) layers; /* what a unit in a batch has precompiled instead */

  VEC(InputFile) files;
} UnitInput;
