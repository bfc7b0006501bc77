/* Finds the device code and NVRTC's options among the string literals of C and C++. */
#pragma once

#include "strings/kernel_string.h"

/* `self` needs its `cx` and `analyze`, and is otherwise zero. */
void check_cxx_strings(StringChecker *self);
