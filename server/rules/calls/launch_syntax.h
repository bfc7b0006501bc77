/* The two ways to write a launch, and the edits between them. */
#pragma once

#include "rules/context.h"

enum { LAUNCH_ARGUMENTS = 5 }; /* kernel, grid, block, bytes, stream */

/* Rewrites `macro(kernel, grid, block, bytes, stream, arguments…)` with chevrons. */
void rewrite_as_chevrons(Arena *arena, Fix *fix, const Source *source, const Call *call);

/* The reverse, for a launch that has arguments. False, and no edit, if its chevrons are malformed.
 */
bool rewrite_as_macro(Arena *arena, Fix *fix, const Source *source, const Launch *launch);
