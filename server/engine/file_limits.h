/* What is too much for one file. docs/cli.md states it. */
#pragma once

#include "rules/context.h"

enum { DEEPEST_NESTING_OF_A_FILE = 10000 };

/*
 * Calls `check`, unless the file is past a limit, and leaves it when that turns out. A refused file
 * has one finding, which says why, and no names.
 */
void check_within_limits(RuleContext *cx, void (*check)(RuleContext *, const void *),
                         const void *argument);

/* Whether check_within_limits() has refused the file. */
bool is_refused(const RuleContext *cx);
