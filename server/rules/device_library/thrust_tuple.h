/* cuda::std::tuple in a file with zip iterators. It is a part of the rule device-std. */
#pragma once

#include "rules/context.h"

/* Claims the names that it replaces. */
void check_thrust_tuples(RuleContext *cx);

/* Whether code in cuda::std only specialises the traits of tuples, in a file with Thrust's. */
bool specialises_thrust_tuple(const RuleContext *cx, Span contents);
