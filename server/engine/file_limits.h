/* What is too much for one file. docs/limits.md states it. */
#pragma once

#include "rules/context.h"

enum { MOST_FINDINGS_OF_A_FILE = 1000000, DEEPEST_NESTING_OF_A_FILE = 10000 };

/*
 * Calls `check`, unless the file is past a limit, and leaves it when that turns out. A refused file
 * has one finding, which says why, and no names.
 */
void check_within_limits(Context *cx, void (*check)(Context *, const AnalysisInput *),
                         const AnalysisInput *input);

/* Leaves the check that is running. */
_Noreturn void refuse_findings(Context *cx);

bool is_refused(const Context *cx);
