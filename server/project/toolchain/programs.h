/* Finds programs as a shell would. It runs nothing. */
#pragma once

#include "base/arena.h"

/*
 * The path of the first `name` on $PATH, or empty. Relative folders are skipped, as they would let
 * the project that is being ported supply the program.
 */
Str program_find(Arena *arena, const char *name);
