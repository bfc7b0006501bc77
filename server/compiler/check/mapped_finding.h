/* A finding of the compiler's, in the two places where it can be shown. */
#pragma once

#include "compiler/units/ported_file.h"

typedef struct {
  /* In the file that was checked, on the #include for an error in a header; may be NULL. */
  const Finding *here;
  const PortedFile *origin; /* the file that holds the error */
  const Finding *there;     /* in `origin`; NULL if a rule has reported the same there */
} PreviewFinding;

typedef VEC(PreviewFinding) PreviewFindingVec;
