/* Writes what the applied fixes require, each thing once. Private to the engine. */
#pragma once

#include "edits/patch.h"

typedef VEC(Edit) EditVec;

/* Insertions, in the order that those at one offset must keep. Fills `patch->supports`. */
EditVec requirements_write(Arena *arena, const Analysis *analysis, Patch *patch,
                           Str support_header);

/* Whether the header style's header, and not a line in the file, provides it. */
bool header_style_provides(Str path, const Requirement *requirement);
