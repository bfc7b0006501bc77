/* Where a project begins. */
#pragma once

#include "base/arena.h"

/*
 * The nearest folder at or above `folder` with a .hipls.json; else with a .git or the header of the
 * header style; else `fallback`.
 */
Str project_find_root(Arena *arena, Str folder, Str fallback);

/* The fallback for one file in `folder`: the top of an unpacked release, known by its licence. */
Str project_guess_root(Arena *arena, Str folder);

/* Whether `folder` has a .hipls.json or a .git. */
bool project_is_marked(Arena *arena, Str folder);
