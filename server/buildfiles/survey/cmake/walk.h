/* Follows the control flow of a CMake build. Private. */
#pragma once

#include "buildfiles/survey/reading.h"

/* Adds the units of the build whose top CMakeLists.txt is `path`. */
void cmake_walk(Reading *reading, Str path);
