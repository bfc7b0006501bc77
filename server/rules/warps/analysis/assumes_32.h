/* Uses that assume a warp of 32 lanes: what lane_arithmetic.c and lane_masks.c share. */
#pragma once

#include "rules/warps/analysis/warp_uses.h"

/* The message quotes `span`, then `problem`. With no problem, the use is there for its edit. */
WarpUse *add_assumption(WarpUses *warp_uses, WarpUseKind kind, Span span, const char *problem);

/* Sets the edit that adapts the use to whole wavefronts: `text`, borrowed, replaces `span`. */
void warp_use_follow_with(const WarpUses *warp_uses, WarpUse *warp_use, Span span, Str text);

/* Something at `id` may count lanes in a way that hipls cannot convert. */
void forbid_following(WarpUses *warp_uses, TokenId id);

/* The name that the statement around `id` gives a value; else 0. */
TokenId receiver_of(const Source *source, TokenId id);

/* For each `=`, each call of __popc and the like, and each `<<`, in the order of the text. */
void masks_check_assignment(WarpUses *warp_uses, TokenId assign);
void masks_check_count(WarpUses *warp_uses, TokenId id);
void masks_check_shift(WarpUses *warp_uses, TokenId shift);
