/* Walks the code that runs after a call, to the end of the function and on into its caller. */
#pragma once

#include "rules/flow/routines.h"

typedef struct {
  FlowSpan name; /* where the walk stands */

  /* Private. */
  TokenId next, end, nested_until;
  uint32_t branch; /* of the #if where it began */
} FlowPath;

/* A walk that stands just behind `code`. */
FlowPath flow_path_after(FlowSpan code);

/*
 * Moves to the next live name or keyword; false at the end of the outermost frame. It passes
 * through both branches of a later `if`, but skips the alternatives of the code where it began
 * (also those of an #if), and what a `return` or `break` there leaves out. It enters no call, and
 * repeats no loop.
 */
bool flow_path_advance(FlowPath *self);

/* The part of the innermost loop around `code` that runs before it; none outside a loop. */
FlowSpan flow_next_round(FlowSpan code);
