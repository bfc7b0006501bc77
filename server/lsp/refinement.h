/*
 * What the compiler adds to a document's analysis. It follows later edits until the next parse
 * replaces it, so that nothing flickers while someone types.
 */
#pragma once

#include "engine/analysis.h"

typedef struct {
  Arena arena;         /* holds all of it */
  RangeVec own_names;  /* see AnalysisInput */
  FindingVec findings; /* in any order; their fixes are offered one at a time, never in bulk */
} Refinement;

/* Moves what follows the edit, and drops what it touches and every fix. */
void refinement_follow_edit(Refinement *self, Range replaced, size_t new_len);

/* `analysis` with the compiler's findings among its own. */
const Analysis *refinement_merge(Arena *arena, const Refinement *self, const Analysis *analysis);
