#include "edits/insertion_points.h"
#include "rules/warps/analysis/fixes.h"

#define SYNC_MACRO "HIP_ENABLE_WARP_SYNC_BUILTINS"

static bool has_sync_macro(RuleContext *cx) {
  return options_define(cx->options, STR(SYNC_MACRO), NULL) ||
         lookup_declared(cx->file, STR(SYNC_MACRO)).len;
}

static void report_for_32_lanes(RuleContext *cx, const WarpUse *warp_use) {
  Str kept = warp_function_kept(cx->arena, warp_use->function);
  Finding *finding = report(
      cx, SEVERITY_INFORMATION, span_range(cx->source, warp_use->span),
      "%s does not use CUDA's 32-bit masks in HIP. Use %s, which does so in every ROCm version",
      warp_use->function->name.ptr, kept.ptr);
  fix_keep_lanes(cx, add_safe_fix(cx, finding, str_format(cx->arena, "Use %s", kept.ptr)),
                 warp_use);
}

static void report_for_wave(RuleContext *cx, const WarpUse *warp_use) {
  const WarpFunction *function = warp_use->function;
  Range range = span_range(cx->source, warp_use->span);
  Str rocm = options_rocm_name(cx->arena, cx->options);
  if (!hip_has_function(cx, function)) {
    report(cx, SEVERITY_ERROR, range, "%s has no %s. Write it with shuffles or votes", rocm.ptr,
           function->name.ptr);
  } else if (needs_sync_macro(cx, function) && !has_sync_macro(cx)) {
    /* With no target named, HIP code is taken to suit the ROCm that it is built with. */
    if (cx->options->rocm.and_later) return;
    Finding *finding =
        report(cx, SEVERITY_ERROR, range,
               "%s has %s only if " SYNC_MACRO " is defined. Define it before the first HIP header",
               rocm.ptr, function->name.ptr);
    fix_require(cx->arena, add_safe_fix(cx, finding, STR("Define " SYNC_MACRO)), REQUIRES_MACRO,
                STR(SYNC_MACRO), range.start);
  }
}

static void report_find_first(RuleContext *cx, const WarpUse *warp_use) {
  TokenId name = token_before(cx->source, token_before(cx->source, warp_use->span.first));
  if (warp_use->function->gives != GIVES_MASK || !token_is(cx->source, name, "__ffs")) return;
  Range range = token_range(cx->source, name);
  Finding *finding =
      report(cx, SEVERITY_ERROR, range,
             "HIP's lane masks have 64 bits, so this call of __ffs is ambiguous. Use __ffsll");
  fix_replace(cx->arena, add_safe_fix(cx, finding, STR("Use __ffsll")), range, STR("__ffsll"));
}

static void check(RuleContext *cx) {
  WarpUses *warp_uses = warp_uses_of(cx);
  bool has_64_lanes = options_target_lanes(cx->options, 64);
  VEC_EACH (const WarpUse, warp_use, &warp_uses->uses) {
    if (warp_use->kind != WARP_USE_CALL) continue;
    LaneDecision decision = warp_use_group(warp_uses, warp_use)->decision;
    bool is_cuda = decision == LANES_KEEP || !warp_uses->is_hip || warp_use->is_wrong_if_wide;
    if (has_64_lanes && warp_use_needs_attention(warp_uses, warp_use)) continue;
    if (!has_64_lanes && is_cuda &&
        (warp_use->function->takes_mask || !warp_use->function->maskless)) {
      report_for_32_lanes(cx, warp_use);
    } else {
      report_for_wave(cx, warp_use);
      report_find_first(cx, warp_use);
    }
  }
}

const Rule rule_warp_function = {
    .code = "warp-function",
    .check = check,
};
