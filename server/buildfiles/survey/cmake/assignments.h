/* The commands that compute the values of variables. Private. */
#pragma once

#include "buildfiles/survey/cmake/values.h"

/* False if `call` is not one of them. */
bool assignment_apply(CMakeScope *scope, const CMakeCall *call);
