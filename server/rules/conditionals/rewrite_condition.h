/* Rewrites the condition of an #if so that AMD reads it as a Model would, and NVIDIA as before. */
#pragma once

#include "rules/conditionals/nvcc_macros.h"

typedef struct {
  Model model;
  bool is_device_only; /* Clang's host pass parses device code too, and must agree */
  bool must_exclude;   /* say that AMD stays out, even if it already does */
} ConditionGoal;

/* Adds the edits to the branch's condition to `fix`; none if AMD already agrees with the model. */
void rewrite_condition(RuleContext *cx, Fix *fix, uint32_t branch, ConditionGoal goal);

/* Writes the support piece's value in place of an architecture or version macro. */
void fix_substitute_value(RuleContext *cx, Fix *fix, TokenId use, const GuardMacro *macro);
