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
} CompilerFindings;

/* Moves what follows the edit, and drops what it touches and every fix. */
void compiler_findings_follow_edit(CompilerFindings *self, Range replaced, size_t new_len);

/* `analysis` with the compiler's findings among its own. */
const Analysis *compiler_findings_merge(Arena *arena, const CompilerFindings *self,
                                        const Analysis *analysis);
