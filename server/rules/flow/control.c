#include "rules/flow/control.h"

/* Nests and statements beyond these are cut short, so that the work stays linear. */
enum { DEEPEST = 64, LONGEST = 1024 };

static TokenId head_of(const Source *source, TokenId keyword) {
  if (token_keyword(source, keyword) != KW_CONTROL) return 0;
  TokenId open = keyword + 1 + token_is(source, keyword + 1, "constexpr");
  return token_kind(source, open) == TOK_LPAREN && token_partner(source, open) ? open : 0;
}

static TokenId simple_end(const Source *source, TokenId at) {
  for (int seen = 0; seen < LONGEST; seen++) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_END || kind_closes(kind)) break;
    at = token_skip(source, at);
    if (kind == TOK_SEMICOLON) break;
  }
  return at;
}

static TokenId end_of(const Source *source, TokenId first, int depth) {
  if (token_kind(source, first) == TOK_LBRACE) return token_skip(source, first);
  if (depth < DEEPEST && token_keyword(source, first) == KW_DO)
    return simple_end(source, end_of(source, first + 1, depth + 1));
  TokenId head = depth < DEEPEST ? head_of(source, first) : 0;
  if (!head) return simple_end(source, first);
  TokenId end = end_of(source, token_skip(source, head), depth + 1);
  bool has_else = token_is(source, first, "if") && token_keyword(source, end) == KW_ELSE;
  return has_else ? end_of(source, end + 1, depth + 1) : end;
}

TokenId whole_statement_end(const Source *source, TokenId first) {
  return end_of(source, first, 0);
}

TokenId control_around(const Source *source, TokenId id) {
  TokenId first = statement_start(source, id);
  for (int depth = 0; first && depth < DEEPEST; depth++) {
    TokenId before = first - 1;
    Keyword keyword = token_keyword(source, before);
    if (keyword == KW_ELSE || keyword == KW_DO) return before;
    TokenId open = token_kind(source, before) == TOK_RPAREN ? token_partner(source, before) : 0;
    TokenId control = open ? open - 1 - token_is(source, open - 1, "constexpr") : 0;
    if (token_keyword(source, control) == KW_CONTROL) return control;
    first = source->tokens[first].parent;
  }
  return 0;
}

Span controlled_statement(const Source *source, TokenId keyword) {
  TokenId head = head_of(source, keyword), first = head ? token_skip(source, head) : keyword + 1;
  return (Span){first, whole_statement_end(source, first)};
}

Span control_condition(const Source *source, TokenId keyword) {
  if (token_keyword(source, keyword) == KW_DO) keyword = controlled_statement(source, keyword).end;
  TokenId head = head_of(source, keyword);
  if (!head) return (Span){0};
  Span inside = span_inside(source, head);
  if (!token_is(source, keyword, "for")) return inside;
  TokenId first = simple_end(source, inside.first), end = simple_end(source, first);
  return end > first && token_kind(source, end - 1) == TOK_SEMICOLON ? (Span){first, end - 1}
                                                                     : (Span){0};
}

bool begins_loop(const Source *source, TokenId keyword) {
  return str_in(token_text(source, keyword), "for while do") &&
         !str_in(span_text(source, control_condition(source, keyword)), "0 false");
}

TokenId loop_around(const Source *source, TokenId id) {
  for (int depth = 0; depth < DEEPEST && (id = control_around(source, id)); depth++)
    if (begins_loop(source, id)) return id;
  return 0;
}

Span body_around(const Source *source, TokenId id) {
  const Directive *macro = source_directive_of(source, id);
  if (macro) return macro->kind == DIRECTIVE_DEFINE ? macro->body : (Span){0};
  const Function *function = source_function_of(source, id);
  return function && function->body ? span_inside(source, function->body) : (Span){0};
}
