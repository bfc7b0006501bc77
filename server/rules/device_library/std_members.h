/* What a port may do with a member of cuda::std that the support code does not define. */
#pragma once

#include "rules/context.h"

/* Whether the member of std with this name is a type, or a function that a kernel can call. */
bool works_in_kernels(Str name);

/* Whether std's is known to be of no use in a kernel, or to be missing from C++17. */
bool needs_own_library(Str name);

/* The functions of <cmath> that <complex> overloads. */
bool takes_complex_numbers(Str name);

/* `numeric_limits<unsigned long>`, as opposed to that of a type which might be a half. */
bool is_limit_of_builtin_type(const Source *source, TokenId member);
