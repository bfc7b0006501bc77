#include "base/path.h"
#include "rules/context.h"

static void check_bounds(RuleContext *cx, TokenId use) {
  const Source *source = cx->source;
  Call call = {use, call_open(source, use)};
  if (!call.open) return;
  call.arguments = split_without_comparisons(cx->arena, source, span_inside(source, call.open));
  if (call.arguments.len < 2 || follows_word(source, use, "define")) return;
  Value blocks = constant_value(cx->file, call.arguments.items[1]);
  bool is_hip = vendor_branch_of(&cx->file->parsed, use)->is_for_amd ||
                str_is(path_extension(cx->path), "hip");
  if (call.arguments.len == 2 && (is_hip || (blocks.is_known && blocks.number <= 1))) return;

  Range range = span_range(source, call_span(source, &call));
  Finding *finding =
      call.arguments.len > 2
          ? report(cx, SEVERITY_ERROR, range,
                   "HIP has no clusters, and so no third launch bound. Keep only the block size")
          : report(cx, SEVERITY_WARNING, range,
                   "HIP reads the second bound as wavefronts per SIMD, not blocks per "
                   "multiprocessor, which changes how many registers the kernel may use. Remove "
                   "the bound, or tune it for AMD");
  Range first = span_range(source, call.arguments.items[0]);
  Range rest = {first.end, span_range(source, *VEC_LAST(&call.arguments)).end};
  fix_replace(
      cx->arena,
      add_review_fix(cx, finding, STR("Keep only the block size"),
                     STR("the minimum number of blocks was removed; tune the occupancy for AMD")),
      rest, STR(""));
  Fix *fix = add_review_fix(
      cx, finding, STR("Convert the bound to wavefronts per SIMD for gfx9"),
      STR("this bound assumes 4 SIMDs and wavefronts of 64 lanes; check it for your GPU"));
  Range kept[] = {first, span_range(source, call.arguments.items[1])};
  fix_rewrite(cx->arena, fix, (Range){first.start, rest.end}, STR("$0, (($0) * ($1) + 255) / 256"),
              kept, 2);
}

static void check(RuleContext *cx) {
  EACH_USE (use, cx->source, STR("__launch_bounds__")) check_bounds(cx, use);
}

const Rule rule_launch_bounds = {
    .code = "launch-bounds",
    .check = check,
};
