/* Rewrites the condition of an #if so that AMD reads it as a Model would, and NVIDIA as before. */
#pragma once

#include "rules/conditionals/nvcc_macros.h"

typedef struct {
  Model model;
  bool is_device_only; /* Clang's host pass parses device code too, and must agree */
  bool must_exclude;   /* say that AMD stays out, even if it already does */
} Steering;

/* Adds no edit where AMD already agrees. */
void steer_branch(RuleContext *cx, Fix *fix, uint32_t branch, Steering steering);

/* Writes the support piece's value in place of a guard macro. */
void fix_stand_in(RuleContext *cx, Fix *fix, TokenId use, const GuardMacro *macro);
