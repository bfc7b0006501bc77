/* The headers that CMake writes when it configures a build. Private. */
#pragma once

#include "buildfiles/survey/cmake/values.h"

/* Records what `call` writes. False if it is no command that writes a file. */
bool template_apply(const CMakeScope *scope, const CMakeCall *call);
