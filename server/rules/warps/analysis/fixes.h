/* The edits that one use needs for each of the two fixes. */
#pragma once

#include "rules/warps/analysis/warp_uses.h"

/* Keeps warps of 32 lanes, two to a wavefront of 64. */
void fix_keep_lanes(RuleContext *cx, Fix *fix, const WarpUse *warp_use);

/* Makes the code work on as many lanes as the wavefront has. */
void fix_follow_wave(RuleContext *cx, Fix *fix, const WarpUse *warp_use);

/* Whether HIP has the function in every targeted release, if need be behind its macro. */
bool hip_has_function(const RuleContext *cx, const WarpFunction *function);

/* Whether the function needs HIP_ENABLE_WARP_SYNC_BUILTINS in the target. */
bool needs_sync_macro(const RuleContext *cx, const WarpFunction *function);
