/* CUB's warp-striped arrangement of items, which hipCUB stripes over a wavefront. */
#include "rules/warps/analysis/cub_names.h"
#include "rules/warps/analysis/warp_uses.h"

static Fix *report_striped(RuleContext *cx, TokenId use, Str kept) {
  Finding *finding =
      report(cx, SEVERITY_WARNING, token_range(cx->source, use),
             "hipCUB's %.*s stripes items over up to 64 lanes, whereas CUB's stripes them over 32. "
             "Use %s, which the fix adds",
             STR_ARG(token_text(cx->source, use)), kept.ptr);
  Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Use "), kept));
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("warp_striped"), finding->range.start);
  return fix;
}

static bool keeps_warps(RuleContext *cx) { return !means_wavefronts(cx->file, cx->file->summary); }

static void check_function(RuleContext *cx, Str name, Str kept) {
  const Source *source = cx->source;
  EACH_USE (use, source, name) {
    TokenId open = call_open(source, use);
    if (!open || !is_cub_name(cx->file, use) || !keeps_warps(cx)) continue;
    Span head = {qualified_start(source, use), open};
    claim_span(cx, head);
    fix_replace(cx->arena, report_striped(cx, use, kept), span_range(source, head), kept);
  }
}

static void check_method(RuleContext *cx, Str name, Str kept) {
  const Source *source = cx->source;
  EACH_USE (use, source, name) {
    Span object = object_of(source, use);
    if (span_is_empty(object) || !is_preceded_by(source, use, TOK_DOT) || !is_called(source, use) ||
        !is_compiled_use(&cx->file->parsed, use) || lookup_declared(cx->file, name).len ||
        !keeps_warps(cx))
      continue;
    Range exchange = span_range(source, object);
    fix_rewrite(cx->arena, report_striped(cx, use, kept),
                (Range){exchange.start, source->tokens[use + 1].end},
                str_format(cx->arena, "%s($0, ", kept.ptr), &exchange, 1);
  }
}

/* The result is the same, but the block must hold whole wavefronts. */
static void check_algorithm(RuleContext *cx, Str class_name, Str prefix) {
  const Source *source = cx->source;
  EACH_USE (use, source, class_name) {
    SpanVec arguments =
        split_without_comparisons(cx->arena, source, template_arguments(source, use));
    TokenId algorithm = arguments.len > 3 ? span_last(arguments.items[3]) : 0;
    Str name = token_text(source, algorithm);
    if (!str_starts_with(name, prefix) || !str_contains(name, STR("_WARP_TRANSPOSE")) ||
        !is_cub_name(cx->file, use))
      continue;
    Value threads = constant_value(cx->file, arguments.items[1]);
    if (!threads.is_known || threads.number % 64 == 0 || arguments.len > 4) continue;
    claim_span(cx, arguments.items[3]);
    Str kept = str_format(cx->arena, "hipcub::%s_TRANSPOSE", prefix.ptr);
    Finding *finding = report(cx, SEVERITY_WARNING, token_range(source, algorithm),
                              "hipCUB's %.*s needs a multiple of 64 threads on some GPUs. Use %s, "
                              "which gives the same items",
                              STR_ARG(name), kept.ptr);
    fix_replace(cx->arena, add_safe_fix(cx, finding, str_concat(cx->arena, STR("Use "), kept)),
                span_range(source, arguments.items[3]), kept);
  }
}

static void check(RuleContext *cx) {
  if (!options_target_lanes(cx->options, 64)) return;
  check_function(cx, STR("LoadDirectWarpStriped"), STR("hipls_load_warp_striped"));
  check_function(cx, STR("StoreDirectWarpStriped"), STR("hipls_store_warp_striped"));
  check_method(cx, STR("WarpStripedToBlocked"), STR("hipls_warp_striped_to_blocked"));
  check_method(cx, STR("BlockedToWarpStriped"), STR("hipls_blocked_to_warp_striped"));
  check_algorithm(cx, STR("BlockLoad"), STR("BLOCK_LOAD"));
  check_algorithm(cx, STR("BlockStore"), STR("BLOCK_STORE"));
}

const Rule rule_cub_striped = {
    .code = "cub-striped",
    .check = check,
    .trigger_words = "WarpStripedToBlocked BlockedToWarpStriped",
};
