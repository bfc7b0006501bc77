/* A place where the port means something else than the original. */
#pragma once

#include "compiler/units/ported_file.h"

typedef struct {
  const PortedFile *file;
  Finding *finding; /* in the original of `file`; its first fix, if any, is the repair */
  /* For a template of a header: the same, at its use in the unit's own file. Else NULL. */
  const Finding *at_use;
} Difference;

typedef VEC(Difference) DifferenceVec;
