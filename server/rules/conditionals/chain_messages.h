/* The wording of arch-guard, version-guard and compiler-guard. */
#pragma once

#include "rules/conditionals/chain.h"

/* A phrase that follows "AMD", such as "takes the #else", for a set of branches. Never NULL. */
const char *describe_branches(const Chain *self, uint32_t branches);

/* "nvcc", "an sm_80 GPU" or "CUDA 12.6", according to what the chain tests. */
Str describe_model(const Chain *self, Model model);

/*
 * Reports which branch AMD takes before the fix, with `ending` appended to that sentence. It sets
 * the context's rule to the one for the kind of macro. Never NULL.
 */
Finding *report_chain(const Chain *self, Severity severity, Str ending);
