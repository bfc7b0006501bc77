/*
 * HIP's compiler is Clang. An #if that asks for Clang before it asks for nvcc sends HIP into a
 * branch that was written for Clang as a host compiler.
 */
#pragma once

#include "rules/conditionals/chain.h"

/*
 * Adds the edits that keep HIP's compiler out of each such branch above those in `wanted`, a set of
 * the chain's. Returns the first `__clang__` that it has dealt with; else 0.
 */
TokenId pass_over_clang_branches(const Chain *chain, uint32_t wanted, Fix *fix);
