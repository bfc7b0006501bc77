/* Finds the -D that a unit lacks, from the #if around what the compiler could not find. */
#pragma once

#include "compiler/repairs/compiler_error.h"

/* A macro that no flag defines, and whose #if holds declarations that the unit needs. */
typedef struct {
  Str macro; /* empty if there is none; the other members are then unset */
  Str name;  /* one that it would declare; empty for an #error */
  const PortedFile *declared_in;
  uint32_t declared_at; /* in the original of `declared_in` */
  const Diagnostic *diagnostic;
} MissingMacro;

/* Tries the first errors of `parse`. The result borrows from both arguments. */
MissingMacro missing_macro_find(const UnitFiles *unit, const Parse *parse);

/* Explains `self`, which must be the error of `missing`, and offers to define the macro. */
void repair_missing_macro(CompilerError *self, const MissingMacro *missing);
