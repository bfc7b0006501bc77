/* Reads and checks one table in TSV. The build and a project's own tables share this. */
#pragma once

#include "mappings/mappings.h"

/* What `--libraries roc` needs beyond a Mapping. */
typedef struct {
  Str library, header; /* empty where the library has no roc* form */
  Str signature;
  MappingFit fit;
  Version first_seen;
} RocForm;

typedef struct {
  Mapping mapping;
  RocForm roc;
  Str expected;    /* of a row with no equivalent: the names that a later ROCm may give it */
  Str main_header; /* a ROCm that has this header has the row's library; may be empty */
  bool has_kind;
  bool is_fallback; /* another spelling, for releases that lack the equivalent of the row above */
  uint32_t offset;
} SheetRow;

typedef struct {
  VEC(SheetRow) rows; /* the sound ones */
  MappingProblemVec problems;
} Sheet;

/* One word of the `mismatch` column: "count:5", "const:2/3@6". */
bool mismatch_parse(Str word, Mismatch *mismatch);

/* The result borrows from `text`. */
Sheet sheet_read(Arena *arena, Str text);
