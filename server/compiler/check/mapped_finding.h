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

/* Names one of Clang's errors by the user's own text, so that it is known again after a repair. */
typedef struct {
  Str place; /* the file and the offset */
  Str error; /* that, and the message */
} CompilerErrorId;

typedef VEC(CompilerErrorId) CompilerErrorIdVec;

/* The fix of one error that a port may apply. An error that is not shown can have one too. */
typedef struct {
  CompilerErrorId id;
  const PortedFile *origin;
  const Finding *finding; /* in `origin` */
  Str message;
  const Fix *fix;
  const PortedFile *const *edited_files; /* one for each of its edits */
} ProposedRepair;

typedef VEC(ProposedRepair) ProposedRepairVec;
