/* A fault in a file or a setting, to be shown to the user. */
#pragma once

#include "base/vec.h"

/* Something wrong with the set-up. The rest of it still serves. */
typedef struct {
  Str path;              /* empty for a flag or an editor's setting */
  uint32_t line, column; /* from 1; 0 when unknown */
  Str message;
  bool is_in_table; /* of mappings: a port can go on without the row */
} Problem;

typedef VEC(Problem) ProblemVec;

/* "path:line:column: message", as far as known. */
Str problem_text(Arena *arena, const Problem *problem);
