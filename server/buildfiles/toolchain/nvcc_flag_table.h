/* nvcc's flags, and what Clang takes for them. mappings/lists/nvcc_flags.tsv explains the columns.
 */
#pragma once

#include "mappings/lists/nvcc_flags.h"

typedef NvccFlagsRow NvccFlag;

typedef enum {
  FLAG_FIXED,       /* `hip` replaces the flag and its value */
  FLAG_JOINS_VALUE, /* `hip` goes before each of the values */
  FLAG_ARCHITECTURE,
  FLAG_FOR_HOST,
  FLAG_FOR_LINKER,
  FLAG_BY_HAND, /* there is no fix, and `check` says what to do */
} FlagAction;

FlagAction nvcc_flag_action(const NvccFlag *self);

/*
 * The first row after `after` that has the name; else NULL. `after` is NULL, or an earlier result.
 * Names that other programs have too count only if `is_for_nvcc`. The rows are static.
 */
const NvccFlag *nvcc_flag_named(Str name, bool is_for_nvcc, const NvccFlag *after);

/* Whether the row is for `value`. A row of a flag that takes no value is for any. */
bool nvcc_flag_matches(const NvccFlag *self, Str value);

/* "--threads=4" gives "threads"; a word that is no flag gives the empty text. */
Str flag_name(Str word);
