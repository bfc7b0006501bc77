#include "rules/warps/analysis/fixes.h"

bool hip_has_function(const RuleContext *cx, const WarpFunction *function) {
  if (str_is(function->name, "__uni_sync")) return false;
  return !str_starts_with(function->name, STR("__reduce")) ||
         cx->options->rocm.version >= VERSION(7, 0);
}

bool needs_sync_macro(const RuleContext *cx, const WarpFunction *function) {
  return (function->takes_mask || !function->maskless) && cx->options->rocm.version < VERSION(7, 0);
}

static void apply(RuleContext *cx, Fix *fix, Change change) {
  if (change.text.len) fix_replace(cx->arena, fix, change.range, change.text);
  if (change.piece)
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, str_from(change.piece), change.range.start);
}

static void keep_call(RuleContext *cx, Fix *fix, const WarpUse *site) {
  const Source *source = cx->source;
  const WarpFunction *function = site->function;
  const SpanVec *arguments = &site->call.arguments;
  if (function->gives == GIVES_SHUFFLED && !function->takes_mask) {
    if (arguments->len == 3) return; /* its width is warpSize, which has a site of its own */
    /* The project's own macro of that name may have no third parameter. */
    if (arguments->len == 2 && !lookup_declared(cx->file, function->name).len) {
      fix_insert(cx->arena, fix, span_range(source, arguments->items[1]).end, STR(", 32"));
      return;
    }
    fix_insert(cx->arena, fix, source->tokens[site->call.open].end, STR("0xffffffff, "));
  }
  apply(cx, fix,
        (Change){span_range(source, site->span), warp_function_kept(cx->arena, function),
                 function->piece});
}

static bool has_call(const Source *source, Span span) {
  for (TokenId at = span.first; at < span.end; at++)
    if (token_kind(source, at) == TOK_LPAREN || token_kind(source, at) == TOK_STEP) return true;
  return false;
}

void fix_keep_lanes(RuleContext *cx, Fix *fix, const WarpUse *site) {
  const Source *source = cx->source;
  if (site->kind == WARP_USE_CALL) {
    keep_call(cx, fix, site);
  } else if (site->kind == WARP_USE_HOST_QUERY) {
    const Span *arguments = site->call.arguments.items;
    Range whole = span_range(source, call_span(source, &site->call));
    Range kept[] = {span_range(source, arguments[0]), span_range(source, arguments[2])};
    fix_rewrite(cx->arena, fix, whole, STR("hipls_get_warp_size($0, $1)"), kept, COUNT_OF(kept));
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("warp_size_query"), whole.start);
  } else if (site->kind == WARP_USE_HOST_FIELD && has_call(source, site->span)) {
    fix_wrap(cx->arena, fix, site->keep.range, STR("((void)$0, HIPLS_WARP_SIZE)"));
    apply(cx, fix, (Change){site->keep.range, .piece = site->keep.piece});
  } else {
    apply(cx, fix, site->keep);
  }
}

void fix_follow_wave(RuleContext *cx, Fix *fix, const WarpUse *site) {
  const Source *source = cx->source;
  if (site->kind != WARP_USE_CALL) {
    apply(cx, fix, site->follow);
  } else if (site->mask == MASK_NARROW || site->mask == MASK_WIDENED) {
    apply(cx, fix, (Change){span_range(source, site->span), str_from(site->function->maskless)});
    fix_delete_argument(cx->arena, fix, source, &site->call.arguments, 0);
  } else if (str_is(site->function->name, "__activemask")) {
    apply(cx, fix,
          (Change){span_range(source, call_span(source, &site->call)), STR("__ballot(1)")});
  }
}
