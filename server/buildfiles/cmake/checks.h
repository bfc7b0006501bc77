/* The checks of the current command, in the order that they run. Private. */
#pragma once

#include "buildfiles/cmake/variable_uses.h"

void cmake_check_packages(CMake *self);
void cmake_check_language(CMake *self);
void cmake_check_settings(CMake *self);
void cmake_check_sources(CMake *self);
void cmake_check_words(CMake *self);
void cmake_check_variables(CMake *self);
