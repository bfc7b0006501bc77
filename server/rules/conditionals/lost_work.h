/* What a build loses if it skips a branch: all that a function does, or a name that code needs. */
#pragma once

#include "rules/context.h"

/*
 * Whether the #if is in a function that has no effect outside its #ifs: the rest only declares,
 * computes into variables, waits at barriers and returns nothing.
 */
bool does_all_the_work(const Source *source, uint32_t first_branch);

/* The same, or the branch defines a macro that such an #if of this file tests. */
bool enables_all_the_work(const Source *source, uint32_t branch);

/*
 * Whether the branch declares a name that other code needs, and that neither the branch `instead`,
 * which may be 0, nor any code outside their #if declares.
 */
bool declares_needed_name(RuleContext *cx, uint32_t branch, uint32_t instead);
