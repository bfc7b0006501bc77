/* Clang takes a call of `usage()` or `fatal()` to return, and so sees paths that do not exist. */
#pragma once

#include "compiler/repairs/error_site.h"

/*
 * Whether the last statement before `end`, a token of the unit, may well end the program: it is a
 * failed assertion, or calls a function or macro of the project that exits or whose body is unseen.
 */
bool follows_dead_end(const UnitFiles *unit, const Source *source, TokenId end);
