/* nvcc's own flags, and what Clang takes for them. Private. */
#pragma once

#include "base/str.h"

typedef enum {
  FLAG_FIXED,       /* `hip` says it all */
  FLAG_JOINS_VALUE, /* `hip` goes before each of the values */
  FLAG_ARCHITECTURE,
  FLAG_FOR_HOST,
  FLAG_FOR_LINKER,
} FlagAction;

typedef struct {
  /* Space-separated, without dashes. Other programs know the `shared_names` too. */
  const char *names, *shared_names;
  const char *values; /* NULL: it takes none; "*": any; else those that this row is for */
  const char *hip;    /* space-separated; empty to drop the flag; NULL where nothing serves */
  const char *meaning;
  const char *check; /* makes the fix one to review; or says what to do, if there is none */
  FlagAction action;
} NvccFlag;

/* The next row after `after`, which may be NULL, that has the name; else NULL. */
const NvccFlag *nvcc_flag_named(Str name, bool is_for_nvcc, const NvccFlag *after);

/* "--threads=4" gives "threads"; a word that is no flag gives the empty text. */
Str flag_name(Str word);
