/* Asks the compiler whose the names are that the syntax tier may have taken for CUDA's wrongly. */
#pragma once

#include "semantic/sources.h"

typedef struct {
  SourceFile *file;
  Range range;
  const SourceFile *declared_in; /* once the compiler has said that it is the project's */
  uint32_t declared_at;
} Doubt;

typedef VEC(Doubt) DoubtVec;

/* The uses that a port would rename, of names that the project has for its own things too. */
DoubtVec doubts_find(const Sources *sources);

/* For the method "declarations" of a view with stand-ins. */
Str doubts_question(Arena *arena, const DoubtVec *doubts);

/* Ports those files anew in which the answer finds names of the project's own. */
void doubts_settle(Sources *sources, DoubtVec *doubts, const json_t *answer);
