/* Methods whose declaration and definition disagree on __device__, for the rule strict-clang. */
#pragma once

#include "rules/context.h"

void check_qualifiers(Context *cx);
