/* What hipRTC has and takes, where that differs from hipcc. */
#pragma once

#include "rules/context.h"
#include "strings/literals.h"

extern const Rule rule_string_kernel, rule_rtc_option;

/* Whether hipRTC declares by itself what this header of HIP does. It refuses the #include. */
bool hiprtc_has_built_in(Str header);

/* `code` without such includes. False if it includes anything else in its part for HIP. */
bool hiprtc_adapt(Arena *arena, Str *code);

/*
 * Reports the literal if it is an option of NVRTC that hipRTC refuses. `is_whole` says that the
 * program adds nothing to it.
 */
void check_rtc_option(RuleContext *cx, Range contents, bool is_whole);
