/* One function for each kind of undefined behaviour, as for explain_undefined_behaviour(). Private.
 */
#pragma once

#include "compiler/repairs/error_site.h"

bool explain_missing_return(CompilerError *self);
bool explain_unset_local(CompilerError *self);
bool explain_dead_reference(CompilerError *self);
