#include "engine/waves/assumptions.h"

Site *add_assumption(Survey *survey, SiteKind kind, Span span, const char *problem) {
  Site *site = survey_add(survey, kind, span);
  if (problem) {
    enum { LONGEST_QUOTE = 48 };
    Str quote = span_text(survey->cx->source, span);
    if (quote.len > LONGEST_QUOTE || str_find_char(quote, '\n') != STR_NPOS)
      quote = token_text(survey->cx->source, span.end - 1);
    site->message = str_format(survey->cx->arena, "`%.*s` %s", STR_ARG(quote), problem);
    units_mark(&survey->units, site->unit, TRAIT_ASSUMES);
  }
  return site;
}

void site_follow_with(const Survey *survey, Site *site, Span span, Str text) {
  site->follow = (Change){span_range(survey->cx->source, span), text};
  site->cannot_follow = needs_constant(survey->cx->source, span.first);
}

void forbid_following(Survey *survey, TokenId id) {
  add_assumption(survey, SITE_ARITHMETIC, (Span){id, id + 1}, NULL)->cannot_follow = true;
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
