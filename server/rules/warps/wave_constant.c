#include "rules/warps/analysis/warp_uses.h"

static void check_warp_size(RuleContext *cx) {
  const RocmTarget *rocm = &cx->options->rocm;
  if (!rocm->and_later && rocm->version < VERSION(7, 0)) return;
  WarpUses *warp_uses = warp_uses_of(cx);
  bool has_64_lanes = options_target_lanes(cx->options, 64);
  VEC_EACH (const WarpUse, warp_use, &warp_uses->uses) {
    if (warp_use->kind != WARP_USE_WARP_SIZE || !warp_use->cannot_follow) continue;
    LaneDecision decision = warp_use_group(warp_uses, warp_use)->decision;
    if (has_64_lanes && (decision == LANES_KEEP || decision == LANES_UNSURE)) continue;
    Range range = span_range(cx->source, warp_use->span);
    Finding *finding = report(
        cx, SEVERITY_ERROR, range,
        "warpSize is not a compile-time constant in ROCm 7.0 and later. Use a macro for the size");
    bool is_32 = !has_64_lanes && decision == LANES_KEEP;
    Fix *fix = is_32 ? add_safe_fix(cx, finding, STR("Use HIPLS_WARP_SIZE"))
                     : add_review_fix(cx, finding, STR("Use HIPLS_WAVE_SIZE"),
                                      STR("check that host code does not rely on this value"));
    fix_replace(cx->arena, fix, range, is_32 ? STR("HIPLS_WARP_SIZE") : STR("HIPLS_WAVE_SIZE"));
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, is_32 ? STR("warp_size") : STR("wave_size"),
                range.start);
  }
}

static void check_macro(RuleContext *cx, Str name) {
  const Source *source = cx->source;
  EACH_USE (use, source, name) {
    if (!is_compiled_use(&cx->file->parsed, use) || !is_toolkit_use(cx, use)) continue;
    Range range = token_range(source, use);
    if (source_function_of(source, use) && !in_device_code(cx->file, use)) {
      report(cx, SEVERITY_WARNING, range,
             "In host code, %.*s is not the wavefront size of the GPU in use. Call "
             "hipDeviceGetAttribute with hipDeviceAttributeWarpSize",
             STR_ARG(name));
    } else {
      Finding *finding =
          report(cx, SEVERITY_HINT, range, "%.*s is deprecated. Use HIPLS_WAVE_SIZE in device code",
                 STR_ARG(name));
      finding->is_deprecated = true;
      Fix *fix = add_review_fix(cx, finding, STR("Use HIPLS_WAVE_SIZE"),
                                STR("check that host code does not rely on this value"));
      fix_replace(cx->arena, fix, range, STR("HIPLS_WAVE_SIZE"));
      fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("wave_size"), range.start);
      fix->bulk = false;
    }
  }
}

static void check(RuleContext *cx) {
  check_warp_size(cx);
  check_macro(cx, STR("__AMDGCN_WAVEFRONT_SIZE"));
  check_macro(cx, STR("__AMDGCN_WAVEFRONT_SIZE__"));
}

const Rule rule_wave_constant = {
    .code = "wave-constant",
    .check = check,
};
