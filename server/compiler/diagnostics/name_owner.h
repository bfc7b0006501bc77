/* Asks the compiler whose the names are that the syntax tier may have taken for CUDA's wrongly. */
#pragma once

#include "compiler/units/unit_files.h"

typedef struct {
  SourceFile *file;
  Range range;
  const SourceFile *declared_in; /* once the compiler has said that it is the project's */
  uint32_t declared_at;
} OwnerQuestion;

typedef VEC(OwnerQuestion) OwnerQuestionVec;

/* The uses that a port would rename, of names that the project has for its own things too. */
OwnerQuestionVec owner_questions_find(const UnitFiles *sources);

/* For the method "declarations" of a view with stand-ins. */
Str owner_questions_text(Arena *arena, const OwnerQuestionVec *questions);

/* Ports those files anew in which the answer finds names of the project's own. */
void owner_questions_settle(UnitFiles *sources, OwnerQuestionVec *questions, const json_t *answer);
