#include "rules/warps/analysis/fixes.h"

bool hip_has_function(const RuleContext *cx, const WarpFunction *function) {
  if (str_is(function->name, "__uni_sync")) return false;
  return !str_starts_with(function->name, STR("__reduce")) ||
         cx->options->rocm.version >= VERSION(7, 0);
}

bool needs_sync_macro(const RuleContext *cx, const WarpFunction *function) {
  return (function->takes_mask || !function->maskless) && cx->options->rocm.version < VERSION(7, 0);
}

static void apply(RuleContext *cx, Fix *fix, LaneEdit change) {
  if (change.text.len) fix_replace(cx->arena, fix, change.range, change.text);
  if (change.piece)
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, str_from(change.piece), change.range.start);
}

static void keep_call(RuleContext *cx, Fix *fix, const WarpUse *warp_use) {
  const Source *source = cx->source;
  const WarpFunction *function = warp_use->function;
  const SpanVec *arguments = &warp_use->call.arguments;
  if (function->gives == GIVES_SHUFFLED && !function->takes_mask) {
    if (arguments->len == 3) return; /* its width is warpSize, which has a use of its own */
    /* The project's own macro of that name may have no third parameter. */
    if (arguments->len == 2 && !lookup_declared(cx->file, function->name).len) {
      fix_insert(cx->arena, fix, span_range(source, arguments->items[1]).end, STR(", 32"));
      return;
    }
    fix_insert(cx->arena, fix, source->tokens[warp_use->call.open].end, STR("0xffffffff, "));
  }
  apply(cx, fix,
        (LaneEdit){span_range(source, warp_use->span), warp_function_kept(cx->arena, function),
                   function->piece});
}

static bool has_call(const Source *source, Span span) {
  for (TokenId at = span.first; at < span.end; at++)
    if (token_kind(source, at) == TOK_LPAREN || token_kind(source, at) == TOK_STEP) return true;
  return false;
}

void fix_keep_lanes(RuleContext *cx, Fix *fix, const WarpUse *warp_use) {
  const Source *source = cx->source;
  if (warp_use->kind == WARP_USE_CALL) {
    keep_call(cx, fix, warp_use);
  } else if (warp_use->kind == WARP_USE_HOST_QUERY) {
    const Span *arguments = warp_use->call.arguments.items;
    Range whole = span_range(source, call_span(source, &warp_use->call));
    Range kept[] = {span_range(source, arguments[0]), span_range(source, arguments[2])};
    fix_rewrite(cx->arena, fix, whole, STR("hipls_get_warp_size($0, $1)"), kept, COUNT_OF(kept));
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("warp_size_query"), whole.start);
  } else if (warp_use->kind == WARP_USE_HOST_FIELD && has_call(source, warp_use->span)) {
    fix_wrap(cx->arena, fix, warp_use->keep.range, STR("((void)$0, HIPLS_WARP_SIZE)"));
    apply(cx, fix, (LaneEdit){warp_use->keep.range, .piece = warp_use->keep.piece});
  } else {
    apply(cx, fix, warp_use->keep);
  }
}

void fix_follow_wave(RuleContext *cx, Fix *fix, const WarpUse *warp_use) {
  const Source *source = cx->source;
  if (warp_use->kind != WARP_USE_CALL) {
    apply(cx, fix, warp_use->follow);
  } else if (warp_use->mask == MASK_NARROW || warp_use->mask == MASK_WIDENED) {
    apply(cx, fix,
          (LaneEdit){span_range(source, warp_use->span), str_from(warp_use->function->maskless)});
    fix_delete_argument(cx->arena, fix, source, &warp_use->call.arguments, 0);
  } else if (str_is(warp_use->function->name, "__activemask")) {
    apply(cx, fix,
          (LaneEdit){span_range(source, call_span(source, &warp_use->call)), STR("__ballot(1)")});
  }
}
