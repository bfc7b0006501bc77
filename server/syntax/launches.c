/* Finds kernel launches, also those spelt `<< <` and `>> >`. */
#include "syntax/passes.h"
#include "syntax/query.h"

static unsigned chevrons(const Source *source, TokenId id, TokenKind one, TokenKind two) {
  TokenKind kind = token_kind(source, id);
  return kind == one ? 1 : kind == two ? 2 : 0;
}

/* The last three of a run of closing chevrons end the launch; any before them end templates. */
static bool find_closer(const Source *source, Launch *launch) {
  enum { LONGEST_CONFIGURATION = 1024 };
  TokenId at = launch->opener.end;
  for (int seen = 0; seen < LONGEST_CONFIGURATION; seen++) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_END || kind == TOK_SEMICOLON || kind_closes(kind)) return false;
    TokenId after_template = kind == TOK_LT ? template_skip_operand(source, at) : 0;
    TokenId end = at;
    unsigned count = 0;
    for (unsigned more; (more = chevrons(source, end, TOK_GT, TOK_SHR)); end++) count += more;
    if (count < 3) {
      at = after_template ? after_template : count ? end : token_skip(source, at);
      continue;
    }
    TokenId first = end;
    for (count = 0; count < 3;) count += chevrons(source, --first, TOK_GT, TOK_SHR);
    launch->closer = (Span){first, end};
    launch->close = span_range(source, launch->closer);
    launch->close.start += count - 3;
    if (token_kind(source, end) == TOK_LPAREN && token_partner(source, end))
      launch->arguments = end;
    return true;
  }
  return false;
}

void pass_launches(Arena *arena, Source *source) {
  VEC_EACH (const TokenId, chevron, &source->chevrons) {
    TokenId id = *chevron;
    if (chevrons(source, id - 1, TOK_LT, TOK_SHL)) continue;
    unsigned count = chevrons(source, id, TOK_LT, TOK_SHL);
    Launch launch = {.opener = {id, id + 1}};
    for (unsigned more; (more = chevrons(source, launch.opener.end, TOK_LT, TOK_SHL));
         count += more)
      launch.opener.end++;
    if (count == 3 && token_keyword(source, id - 1) != KW_OPERATOR &&
        find_closer(source, &launch)) {
      launch.open = span_range(source, launch.opener);
      launch.kernel = (Span){postfix_start(source, id), id};
      VEC_PUSH(arena, &source->launches, launch);
    }
  }
}
