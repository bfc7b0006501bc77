/* The part of the rule vector-type that is about braces. */
#pragma once

#include "rules/context.h"

/* Reports the braces of a vector that leave elements out, or name them. */
void check_vector_initializers(RuleContext *cx);
