/* Edits that fix nothing, and are offered on request. Apply them with patch_fix(). */
#pragma once

#include "engine/choose_fixes.h"

/* Turns the launch at `offset` from chevrons into hipLaunchKernelGGL, or back. NULL if none can. */
const Fix *action_convert_launch(Arena *arena, const Analysis *analysis, uint32_t offset);

/* Adds the `hipls-ignore` comment that silences `finding`. */
const Fix *action_silence(Arena *arena, const Analysis *analysis, const Finding *finding);
