/* Lets a project's function coexist with a HIP function that has the same parameters. */
#pragma once

#include "rules/context.h"

/* Whether an earlier port has marked the function as preferred. */
bool is_preferred(const Source *source, const Function *function);

/*
 * Adds the edit and the support code that make the function win a tie. It must not be marked yet.
 */
void fix_prefer(RuleContext *cx, Fix *fix, const Function *function);
