/*
 * Code that a port brings along, where HIP lacks something that can be written with the same
 * meaning. Each piece is a file in support/, which may begin with `#include "folder/other.hip"`
 * lines.
 *
 * Files that different releases ported must compile together, and the first copy of a piece wins:
 * so a released piece may be corrected, but gets no new names. New names go into a new piece.
 */
#pragma once

#include "base/vec.h"

#define SUPPORT_HEADER "hipls_support.h"
#define SUPPORT_GUARD_PREFIX "HIPLS_SUPPORT_"

typedef struct Support {
  const char *name, *text;
} Support;

/* Ends with a NULL name. */
extern const Support SUPPORT_PIECES[];

/* The macro that guards a piece. Here and below, a name must be that of a piece. */
Str support_guard(Arena *arena, Str name);

/* Appends `name` to `names`, after the pieces that it uses, unless it is there. */
void support_collect(Arena *arena, StrVec *names, Str name);

/* The piece under its guard, with LF line ends. */
Str support_text(Arena *arena, Str name);

/* The shared header: `existing`, which may be empty, and after it the `names` that it lacks. */
Str support_header_text(Arena *arena, Str existing, const StrVec *names);
