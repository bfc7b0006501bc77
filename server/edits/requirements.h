/* Writes what the applied fixes require, each thing once. Private to the engine. */
#pragma once

#include "edits/patch.h"

typedef VEC(Edit) EditVec;

/* Insertions, in the order that those at one offset must keep. Fills `patch->supports`. */
EditVec requirements_write(Arena *arena, const Analysis *analysis, Patch *patch,
                           Str support_header);
