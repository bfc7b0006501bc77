#include "rules/warps/analysis/assumes_32.h"

WarpUse *add_assumption(WarpUses *warp_uses, WarpUseKind kind, Span span, const char *problem) {
  WarpUse *warp_use = warp_uses_add(warp_uses, kind, span);
  if (problem) {
    enum { LONGEST_QUOTE = 48 };
    Str quote = span_text(warp_uses->cx->source, span);
    if (quote.len > LONGEST_QUOTE || str_find_char(quote, '\n') != STR_NPOS)
      quote = token_text(warp_uses->cx->source, span.end - 1);
    warp_use->message = str_format(warp_uses->cx->arena, "`%.*s` %s", STR_ARG(quote), problem);
    call_graph_mark(&warp_uses->graph, warp_use->node, TRAIT_ASSUMES);
  }
  return warp_use;
}

void warp_use_follow_with(const WarpUses *warp_uses, WarpUse *warp_use, Span span, Str text) {
  warp_use->follow = (LaneEdit){span_range(warp_uses->cx->source, span), text};
  warp_use->cannot_follow = needs_constant(warp_uses->cx->source, span.first);
}

void forbid_following(WarpUses *warp_uses, TokenId id) {
  add_assumption(warp_uses, WARP_USE_ARITHMETIC, (Span){id, id + 1}, NULL)->cannot_follow = true;
}

TokenId receiver_of(const Source *source, TokenId id) {
  enum { FARTHEST = 32 };
  for (TokenId at = id; at > 1 && at + FARTHEST > id; at--) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_ASSIGN) return token_is_identifier(source, at - 1) ? at - 1 : 0;
    if (kind == TOK_SEMICOLON || kind == TOK_LBRACE || kind == TOK_END) break;
  }
  return 0;
}
