/* Explains the compiler's errors whose cause is known, and offers fixes for them. */
#pragma once

#include "compiler/repairs/compiler_error.h"

/* `self` must be an error, not a warning. May set its explanation, change its rule and add fixes.
 */
void compiler_error_repair(CompilerError *self);
