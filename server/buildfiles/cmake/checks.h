/* The checks of the current command, in the order that they run. Private. */
#pragma once

#include "buildfiles/cmake/variable_uses.h"

void cmake_check_packages(CMake *self);
void cmake_check_language(CMake *self);
void cmake_check_settings(CMake *self);
void cmake_check_sources(CMake *self);
void cmake_check_words(CMake *self);
void cmake_check_variables(CMake *self);

/* In a build with hipls.cmake: once for the file, and then in place of the checks above. */
void cmake_check_module_include(CMake *self);
void cmake_check_with_module(CMake *self);

/* Parts of the checks above, which the module cannot make up for. */
void cmake_check_compile_mode(CMake *self);
bool cmake_names_language_at(const CMake *self, size_t index);
