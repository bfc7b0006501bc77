/* What the arms of an #if hold, as far as it decides which one AMD should take. */
#pragma once

#include "rules/context.h"

/* What stands in the way of compiling code for AMD. */
typedef struct {
  RuleContext *cx;
  FindingVec findings; /* the errors and warnings of the rules that ran before, by position */
  Map absent_names;    /* declared only in arms that AMD stays out of */
  bool *is_left;       /* for each branch: whether it is such an arm */
} Obstacles;

Obstacles obstacles_find(RuleContext *cx);

/* Why the arm cannot be ported, as a phrase that follows "it"; empty when it can. */
Str arm_obstacle(const Obstacles *self, uint32_t arm);

/* AMD stays out of the arm: its findings become hints, and what it declares is absent. */
void obstacles_leave_arm(Obstacles *self, uint32_t arm);

/* It has no code that does the work: only `return 0;`, a trap, an unused-variable macro. */
bool arm_is_stub(const Source *source, uint32_t arm);

/* Nothing in it but #pragma and #warning lines. */
bool arm_is_inert(const Source *source, uint32_t arm);

/* Whether nothing else stands in the body of the function around the #if. */
bool fills_function(const Source *source, uint32_t first_arm);
