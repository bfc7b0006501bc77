/* Tells text that may be C++ from text that is plainly none. docs/dev/testing.md states the rule.
 */
#pragma once

#include "syntax/source.h"

/* Every bracket, quote, comment and #if is closed, and no character is foreign to C++. */
bool is_whole(const Source *source);

/* It is whole, and no directive, operand or end of a statement is missing or out of place. */
bool looks_like_cxx(const Source *source);
