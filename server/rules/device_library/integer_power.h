/* The part of the rule math-intrinsic that is about pow. */
#pragma once

#include "rules/context.h"

/* Reports the first call in device code that may raise a float to the power of an int. */
void check_integer_power(RuleContext *cx);
