/* Asks the compiler whether a name that looks like CUDA's is declared by the project. */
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
OwnerQuestionVec owner_questions_find(const UnitFiles *unit);

/* For the method "declarations" of input_with_cuda_stubs(), as JSON in `arena`. */
Str owner_questions_text(Arena *arena, const OwnerQuestionVec *questions);

/* Fills in `declared_in`, and ports those files of `unit` again that hold the project's own names.
 */
void owner_questions_resolve(UnitFiles *unit, OwnerQuestionVec *questions, const json_t *answer);
