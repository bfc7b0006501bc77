#include "rules/warps/analysis/cub_names.h"
#include "rules/warps/analysis/warp_uses.h"

/* The first lane of a group for a shuffle up, and its last for a shuffle down. */
static bool is_edge_of_group(RuleContext *cx, Span bound, Span width, bool is_up) {
  Value lane = constant_value(cx->file, bound), lanes = constant_value(cx->file, width);
  if (is_up) return lane.is_known && lane.number == 0;
  if (lane.is_known)
    return lane.number == WARP_LANES - 1 || (lanes.is_known && lane.number == lanes.number - 1);
  bound = strip_parentheses(cx->source, bound);
  return bound.end > bound.first + 2 && match_sequence(cx->source, bound.end - 2, "- 1") &&
         str_eq(span_text(cx->source, (Span){bound.first, bound.end - 2}),
                span_text(cx->source, width));
}

static void check_calls(RuleContext *cx, Str name, Str kept) {
  const Source *source = cx->source;
  bool is_up = str_ends_with(name, STR("Up"));
  EACH_USE (use, source, name) {
    Call call = call_at(cx->arena, source, use);
    SpanVec widths = split_at_commas(cx->arena, source, template_arguments(source, use));
    if (call.arguments.len != 4 || !widths.len || !is_cub_name(cx->file, use) ||
        warp_uses_of(cx)->is_hip ||
        is_edge_of_group(cx, call.arguments.items[2], widths.items[0], is_up))
      continue;
    Span whole = {qualified_start(source, use), use + 1};
    claim_span(cx, whole);
    Finding *finding =
        report(cx, SEVERITY_WARNING, span_range(source, whole),
               "hipCUB's %s ignores its %s lane, so lanes beyond that bound exchange values too. "
               "Use %s, which the fix adds",
               name.ptr, is_up ? "first" : "last", kept.ptr);
    Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Use "), kept));
    fix_replace(cx->arena, fix, finding->range, kept);
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("warp_cub"), finding->range.start);
  }
}

static void check(RuleContext *cx) {
  check_calls(cx, STR("ShuffleUp"), STR("hipls_shuffle_up"));
  check_calls(cx, STR("ShuffleDown"), STR("hipls_shuffle_down"));
}

const Rule rule_cub_shuffle = {
    .code = "cub-shuffle",
    .check = check,
};
