/* Where `const` is in a pointer type, which decides whether one converts to another. */
#pragma once

#include "model/file_model.h"

typedef struct {
  int depth;       /* stars and array bounds; 0 when unknown */
  unsigned levels; /* bit 0: the base type is const; bit n: what the nth star makes is */
} Constness;

/* Of a type as the tables spell it: "float *const *". */
Constness constness_of_text(Str type);

/* Of an expression whose cast or declaration is visible. */
Constness constness_of(FileModel *file, Span expression);

/* False only if it is known that `given` does not convert to `wanted`. */
bool constness_converts(Constness given, Constness wanted);

/* The type in `(type) operand` or `some_cast<type>(operand)`; else empty. */
Span cast_target(const Source *source, Span expression);
