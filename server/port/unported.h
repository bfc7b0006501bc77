/* Accounts for the files that a port does not read. */
#pragma once

#include "port/file_set.h"

typedef enum {
  UNPORTED_UNKNOWN_KIND,
  UNPORTED_IGNORED,
  UNPORTED_HIDDEN,
  UNPORTED_LINKED,
  UNPORTED_VENDORED,
  UNPORTED_EXCLUDED, /* as the user asked */
} UnportedCause;

typedef struct {
  Str path;
  UnportedCause cause;
  Str group; /* the folder that the cause applies to as a whole; else empty */
} Unported;

typedef VEC(Unported) UnportedVec;

/* Those that may be code or scripts, sorted. It looks at 20,000 entries of each skipped folder. */
UnportedVec unread_files(Arena *arena, const FileSet *file_set, bool with_excluded);

/* The start of such a file, decoded; empty if it is not text. */
Str unread_file_text(Arena *arena, Str path);

/* Of those that the user did not exclude, the ones that hold CUDA or call nvcc. */
UnportedVec unported_files(Arena *arena, const FileSet *file_set, unsigned jobs);

/* For JSON: "unknown-kind". */
const char *unported_cause_name(UnportedCause cause);

/* Why the file is not ported, and what to do about it. */
const char *unported_reason(UnportedCause cause);

/* One for each file, but only the first few of a group, whose last one counts the rest. */
ProblemVec unported_notes(Arena *arena, const UnportedVec *files);
