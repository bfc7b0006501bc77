/* The findings of record-layout, for the rule and for the comparison of meaning. */
#pragma once

#include "rules/context.h"

/*
 * Reports the member `name`, a vector of 32 bytes that HIP aligns more strictly. `effect` is a
 * clause that says what that does to a struct. The fix keeps no text, so it also serves as a
 * repair.
 */
void report_wide_member(RuleContext *cx, TokenId name, Str effect);

/* "`place` moves from byte 16 to byte 32 of Body". `member` is empty if only the size differs. */
Str describe_layout_change(Arena *arena, Str record, Str member, size_t cuda, size_t hip);
