/* The syntax of a CMake file. Private. */
#pragma once

#include "buildfiles/toolchain/toolchain.h"

ReadFunction cmake_read;
CheckFunction cmake_check;

typedef struct {
  Range range; /* as written */
  Range inner; /* without quotes or brackets */
} Argument;

/* There is one for each Statement. Inner parentheses are left out. */
typedef struct {
  Range name_range;
  Str name; /* in lower case */
  VEC(Argument) arguments;
  size_t first_value; /* after the variable that it writes; 0 if it writes none */
  bool names_toolkit; /* has cuda, nvcc or hip in it, in any case; most checks need one */
} CMakeCommand;

typedef VEC(CMakeCommand) CMakeCommandVec;

CMakeTraits cmake_traits(Script *script, const CMakeCommandVec *commands);

static inline bool argument_is_quoted(const Argument *self) {
  return self->inner.start > self->range.start;
}

static inline LiteralKind argument_literal(const Script *script, const Argument *self) {
  if (!argument_is_quoted(self)) return LITERAL_CMAKE_UNQUOTED;
  return script->text.ptr[self->range.start] == '"' ? LITERAL_CMAKE_QUOTED : LITERAL_VERBATIM;
}
