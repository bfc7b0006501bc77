/* Warp-synchronous code: lanes that pass values through volatile memory with no barrier. */
#pragma once

#include "rules/context.h"

/* Reports each such array under the running rule, with a safe fix that adds barriers. */
void report_lockstep(RuleContext *cx);
