/*
 * Where `--out` has written. Its journal lies in that folder and the source stays untouched, so the
 * user's cache is what leads `hipls undo` there from the source.
 */
#pragma once

#include "base/vec.h"

/* A failure costs only the convenience. */
void out_folders_remember(Arena *arena, Str from, Str to);

/* Those that were written from the folder `from`, and still have a journal. */
StrVec out_folders_of(Arena *arena, Str from);
