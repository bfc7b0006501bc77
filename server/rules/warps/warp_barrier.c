#include "rules/warps/analysis/warp_uses.h"

/* From ROCm 7.0, `__syncwarp()` is HIP's own, and so is the form with a 64-bit mask. */
static bool compiles(RuleContext *cx, const Call *call) {
  if (cx->options->rocm.version < VERSION(7, 0) || !call->open) return false;
  if (call->arguments.len == 0) return true;
  Str mask = span_text(cx->source, call->arguments.items[0]);
  return summary_mentions_hip(cx->file->summary, &cx->file->parsed) &&
         (str_is(mask, "__activemask()") || str_in(mask, "~0ull ~0ULL ~0ul ~0UL"));
}

static bool has_own_syncwarp(RuleContext *cx) {
  VisibleVec declarations = lookup_declared(cx->file, STR("__syncwarp"));
  if (declarations.len == 0) return false;
  VEC_EACH (const Visible, seen, &declarations)
    if (!seen->declared->is_conditional) return true;
  VEC_EACH (const Export, export, &warp_uses_of(cx)->exports)
    if (export->is_shim) return true;
  return false;
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  if (!source_first_use(source, STR("__syncwarp"))) return;
  bool is_own = has_own_syncwarp(cx);
  EACH_USE (use, source, STR("__syncwarp")) {
    bool is_toolkit = is_compiled_use(&cx->file->parsed, use) && is_toolkit_use(cx, use) &&
                      !is_declaration(cx->file, use);
    claim(cx, use);
    Call call = call_at(cx->arena, source, use);
    if (is_own || !is_toolkit || compiles(cx, &call)) continue;
    Range range = token_range(source, use);
    Finding *finding =
        cx->options->rocm.version < VERSION(7, 0)
            ? report(cx, SEVERITY_ERROR, range,
                     "%s has no __syncwarp. Use hipls_syncwarp, which the fix adds",
                     options_rocm_name(cx->arena, cx->options).ptr)
            : report(
                  cx, SEVERITY_ERROR, range,
                  "HIP's __syncwarp needs a 64-bit mask. Use hipls_syncwarp, which the fix adds");
    Fix *fix = add_safe_fix(cx, finding, STR("Use hipls_syncwarp"));
    fix_replace(cx->arena, fix, range, STR("hipls_syncwarp"));
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("warp_barrier"), range.start);
  }
}

const Rule rule_warp_barrier = {
    .code = "warp-barrier",
    .check = check,
};
