#pragma once

#include "rules/context.h"

/*
 * Reports each #if on nvcc's macros, as arch-guard, version-guard or compiler-guard. It picks
 * branches by what the other rules found in them, so it runs after those.
 */
void check_guards(RuleContext *cx);
