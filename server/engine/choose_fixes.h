/* Chooses fixes, keeps their groups whole, and makes a patch of them. The patch lives in `arena`.
 */
#pragma once

#include "edits/patch.h"
#include "engine/analysis.h"

/* A whole port: the bulk fix of each finding. With a zeroed request, that of `hipls port FILE`. */
Patch patch_port(Arena *arena, const Analysis *analysis, const PortRequest *request);

/* One fix, with the rest of its group. */
Patch patch_fix(Arena *arena, const Analysis *analysis, const Fix *fix);
