/* Lets a function of the project's stand beside one of HIP's that takes the same arguments. */
#pragma once

#include "rules/context.h"

/* Whether an earlier port has marked it. */
bool is_preferred(const Source *source, const Function *function);

/* Marks it as the overload that wins a tie. */
void fix_prefer(RuleContext *cx, Fix *fix, const Function *function);
