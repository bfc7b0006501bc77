/* Threads that meet from different branches, and the fix that moves the meeting between them. */
#pragma once

#include "rules/context.h"
#include "rules/warps/flow/frames.h"

/* Where the threads go that skip an `if`: its `else`, or the rest of the block if it ends in a
 * jump. */
Span other_branch(const Routine *routine, const Construct *test);

/* The items of `uses`, which is in order, that lie in `span`. */
TokenVec uses_within(const TokenVec *uses, Span span);

/* Whether `statement` is a simple one that always makes the call, which could as well come first.
 */
bool is_unconditional_call(const Routine *routine, Span statement, TokenId name);

/*
 * Adds a safe fix that cuts the branches of `test` at their barriers, and at their warp calls if
 * the condition splits a warp, so that all threads make each call together. False if they do not
 * match.
 * A warp call counts if it names the whole warp, or `mask`.
 */
bool offer_common_meetings(RuleContext *cx, Finding *finding, CallFrame *frame,
                           const Construct *test, Cell mask);
