/* Warp-synchronous code: lanes that pass values through volatile memory with no barrier. */
#pragma once

#include "rules/context.h"

void report_lockstep(RuleContext *cx);
