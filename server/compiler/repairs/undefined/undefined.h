/* Clang's warnings of undefined behaviour, which nvcc often leaves harmless and Clang does not. */
#pragma once

#include "compiler/repairs/error_site.h"

/* Whether the diagnostic is such a warning, by its option alone. */
bool warns_of_undefined_behaviour(const Diagnostic *diagnostic);

/*
 * Gives such a warning its rule, its explanation and perhaps a repair. False if it is not to be
 * shown: the fault cannot happen, or the port does not change the file's compiler.
 */
bool explain_undefined_behaviour(CompilerError *self);
