/* What the branches of an #if hold, as far as it decides which one AMD should take. */
#pragma once

#include "rules/context.h"

/* What keeps the branches of a file from compiling for AMD. */
typedef struct {
  RuleContext *cx;
  FindingVec findings; /* the errors and warnings of the rules that ran before, by position */
  Map absent_names;    /* declared only in branches that AMD stays out of */
  bool *is_skipped;    /* for each branch: whether it is such a branch */
} Obstacles;

/* Borrows `cx`. It sees only the findings so far, so call it after the other rules. */
Obstacles obstacles_find(RuleContext *cx);

/* Why the branch cannot be ported, as a phrase that follows "it"; empty when it can. */
Str branch_obstacle(const Obstacles *self, uint32_t branch);

/* AMD stays out of the branch: its findings become hints, and what it declares is absent. */
void obstacles_skip_branch(Obstacles *self, uint32_t branch);

/* It has no code that does the work: only `return 0;`, a trap, an unused-variable macro. */
bool branch_is_stub(const Source *source, uint32_t branch);

/* Nothing in it but #pragma and #warning lines. */
bool branch_is_inert(const Source *source, uint32_t branch);
