/* What the compiler said of one parse. Offsets are into the text that it was given. */
#pragma once

#include "base/map.h"
#include "base/vec.h"
#include "compiler/diagnostics/classify.h"

#include <jansson.h>

typedef struct {
  Str file; /* empty for the command line and the like */
  Range range;
  uint32_t line; /* from 1 */

  /* Where its first token is spelled, if that is in the body of a macro; else empty. */
  Str macro_file;
  uint32_t macro_offset;
} SourcePlace;

typedef struct {
  SourcePlace place;
  Str text;
} FixIt;

typedef struct {
  Str text;
  Str word; /* the name at `place`, if any */
  SourcePlace place;
  VEC(FixIt) edits;
  Classification classification; /* of `text` */
} CompilerMessage;

typedef struct {
  CompilerMessage message;
  bool is_error;
  Str option; /* "-Wshorten-64-to-32" */
  VEC(SourcePlace) ranges;
  VEC(CompilerMessage) notes;
  Str declared_type; /* of MESSAGE_EXPLICIT_CONSTRUCTOR: the variable's canonical type, if known */
} Diagnostic;

typedef struct {
  Str header;
  SourcePlace place; /* of its name in the #include */
} Inclusion;

typedef struct {
  VEC(Diagnostic) diagnostics;
  VEC(Inclusion) inclusions;
  RangeVec skipped; /* the inactive branches of the unit's own file */
  bool has_errors;
} Parse;

/* These read a worker's answer, and copy what they take. A missing member reads as empty. */
SourcePlace source_place_read(Arena *arena, const json_t *value);
Parse parse_read(Arena *arena, const json_t *answer);

/* The first #include of a file; NULL for the unit's own. */
const Inclusion *parse_inclusion_of(const Parse *self, Str header);

/* Whether `path` is one of the headers that implement HIP for AMD, which no user includes. */
static inline bool is_hip_implementation_header(Str path) {
  return str_contains(path, STR("/hip/amd_detail/"));
}
