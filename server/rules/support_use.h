/* For rules whose fix is to bring a piece of support code, with no edit of the code that needs it.
 */
#pragma once

#include "rules/context.h"

/* Whether the file has the piece by `offset`: in its own text, or from one of its includes. */
bool has_support(RuleContext *cx, Str piece, uint32_t offset);

/* Adds a safe fix that has only that requirement so far, and returns it. */
Fix *add_support_fix(RuleContext *cx, Finding *finding, Str title, Str piece, uint32_t offset);
