/*
 * The repairs of a whole port: it merges what the translation units propose, and takes back what
 * did not help. It knows nothing of parsing, and its result does not depend on the order of the
 * units.
 */
#pragma once

#include "compiler/check/mapped_finding.h"

/* The part of a repair that lies in one file. */
typedef struct {
  Str path;
  uint64_t text_digest; /* of the original that the finding is in */
  Finding *finding;     /* with one bulk fix */
} RepairPart;

typedef struct {
  Str identity;     /* of its edits, so that equal repairs merge */
  Str place, error; /* see CompilerErrorId */
  FixKind kind;
  VEC(RepairPart) parts;
} RepairProposal;

/* What one parse of a unit, in all its passes, says. */
typedef struct {
  VEC(CompilerErrorId) errors;
  VEC(RepairProposal) proposals;
  Map files;              /* the set of the project's files that it reads */
  bool was_clean;         /* its parse before this one had no error */
  unsigned earlier_round; /* RepairSet.round at the time of that parse */
} UnitFeedback;

typedef VEC(const UnitFeedback *) UnitFeedbackVec;

/* Copies a unit's repair into `arena`. */
RepairProposal repair_proposal_of(Arena *arena, const ProposedRepair *repair);

/* Set the first three members, and zero the rest. */
typedef struct {
  Arena *arena;
  bool with_review;
  const Map *editable; /* the set of the paths that the port writes */

  Map by_path;    /* FileRepairs*, for unit_cache.h; a file gets a new one whenever they change */
  unsigned round; /* how often it has been updated */

  /* Private. */
  Map applied, refused;
} RepairSet;

/*
 * Takes the latest feedback of every unit, and returns the set of the paths whose repairs have
 * changed. Once that is empty, and no feedback is older than a change to its files, the set is
 * final. It is sure to be after a few calls.
 */
Map repair_set_update(RepairSet *self, const UnitFeedbackVec *units);

/* Whether it would be applied with `with_review`. */
bool repair_set_would_take(const RepairSet *self, const RepairProposal *proposal);
