#include "rules/warps/flow/outline.h"

enum { DEEPEST = 256 };

const Construct *construct_around(const Outline *self, TokenId id) {
  return self->innermost[id] ? &self->constructs.items[self->innermost[id] - 1] : NULL;
}

static bool is_label(const Source *source, TokenId first) {
  return is_case_label(source, first) ||
         (token_is_identifier(source, first) && is_followed_by(source, first, TOK_COLON));
}

Span statement_at(const Outline *self, TokenId first) {
  const Source *source = self->source;
  const Construct *construct = construct_around(self, first);
  if (construct && construct->whole.first == first) return construct->whole;
  if (token_kind(source, first) == TOK_LBRACE) return (Span){first, token_skip(source, first)};
  /* A macro that heads a block, as a loop does. */
  TokenId head_end = is_called(source, first) ? token_skip(source, first + 1) : 0;
  if (head_end && token_kind(source, head_end) == TOK_LBRACE)
    return (Span){first, token_skip(source, head_end)};
  TokenKind last = is_label(source, first) ? TOK_COLON : TOK_SEMICOLON;
  TokenId at = first;
  for (TokenKind kind; kind = token_kind(source, at), kind != TOK_END && !kind_closes(kind);) {
    /* The statement was a macro with no semicolon. */
    if (at > first &&
        (token_keyword(source, at) == KW_CONTROL || token_keyword(source, at) == KW_DO))
      break;
    at = token_skip(source, at);
    if (kind == last) break;
  }
  return (Span){first, at};
}

static void read_for_head(const Source *source, Construct *loop, Span head) {
  TokenId semicolons[2] = {0};
  size_t count = 0;
  for (TokenId at = head.first; at < head.end && count < 2; at = token_skip(source, at))
    if (token_kind(source, at) == TOK_SEMICOLON) semicolons[count++] = at;
  loop->is_over_range = count < 2;
  loop->condition = count < 2 ? (Span){0} : (Span){semicolons[0] + 1, semicolons[1]};
  if (count == 2) loop->repeated.first = semicolons[0] + 1;
}

static bool read_do(const Outline *self, Construct *loop, TokenId keyword) {
  const Source *source = self->source;
  Span body = statement_at(self, keyword + 1);
  if (!token_is(source, body.end, "while") || !is_followed_by(source, body.end, TOK_LPAREN))
    return false;
  TokenId end = token_skip(source, body.end + 1);
  Span whole = {keyword, end + (token_kind(source, end) == TOK_SEMICOLON)};
  *loop = (Construct){CONSTRUCT_LOOP, whole, span_inside(source, body.end + 1), whole, body};
  return true;
}

static bool read_construct(const Outline *self, Construct *construct, TokenId keyword) {
  const Source *source = self->source;
  if (token_keyword(source, keyword) == KW_DO) return read_do(self, construct, keyword);
  TokenId open = keyword + 1 + token_is(source, keyword + 1, "constexpr");
  if (token_kind(source, open) != TOK_LPAREN || !token_partner(source, open) ||
      token_is(source, keyword, "catch"))
    return false;
  Span body = statement_at(self, token_skip(source, open)), whole = {keyword, body.end};
  *construct = (Construct){CONSTRUCT_LOOP, whole, span_inside(source, open), whole, body};
  if (token_is(source, keyword, "for")) read_for_head(source, construct, construct->condition);
  if (token_is(source, keyword, "switch")) construct->kind = CONSTRUCT_SWITCH;
  if (!token_is(source, keyword, "if")) return true;
  construct->kind = CONSTRUCT_IF;
  if (token_keyword(source, body.end) == KW_ELSE) {
    construct->otherwise = statement_at(self, body.end + 1);
    construct->whole.end = construct->otherwise.end;
  }
  return true;
}

const Outline *outline_make(Arena *arena, const Source *source) {
  Outline *self = ARENA_NEW(arena, Outline);
  *self = (Outline){source, .innermost = ARENA_ARRAY(arena, uint32_t, source->token_count)};
  /* Backwards, each construct finds the end of those inside it ready. */
  for (TokenId at = source->token_count; at-- > 1;) {
    Keyword keyword = token_keyword(source, at);
    Construct construct;
    if ((keyword != KW_CONTROL && keyword != KW_DO) || !read_construct(self, &construct, at))
      continue;
    VEC_PUSH(arena, &self->constructs, construct);
    self->innermost[at] = (uint32_t)self->constructs.len;
  }
  const Construct *open = NULL;
  for (TokenId at = 1; at < source->token_count; at++) {
    while (open && at >= open->whole.end) open = open->outer;
    bool ends_do = open && at == open->body.end && open->kind == CONSTRUCT_LOOP;
    if (self->innermost[at]) {
      Construct *construct = &self->constructs.items[self->innermost[at] - 1];
      if (ends_do) *construct = (Construct){CONSTRUCT_SWITCH}; /* its `while` begins nothing */
      construct->outer = open;
      if (!ends_do) open = construct;
    }
    self->innermost[at] = open ? (uint32_t)(open - self->constructs.items) + 1 : 0;
  }
  return self;
}

SpanVec statements_of(Arena *arena, const Outline *self, Span span) {
  const Source *source = self->source;
  if (token_kind(source, span.first) == TOK_LBRACE && token_skip(source, span.first) == span.end)
    span = span_inside(source, span.first);
  SpanVec statements = {0};
  for (TokenId at = span.first; at < span.end;) {
    Span statement = statement_at(self, at);
    if (span_is_empty(statement)) break;
    VEC_PUSH(arena, &statements, statement);
    at = statement.end;
  }
  return statements;
}

TokenId final_jump(const Source *source, Span statement) {
  if (span_is_empty(statement)) return 0;
  TokenId first = statement.first;
  if (token_kind(source, first) == TOK_LBRACE) {
    if (statement.end < first + 4 || token_kind(source, statement.end - 2) != TOK_SEMICOLON)
      return 0;
    first = statement_start(source, statement.end - 2);
    TokenKind before = token_kind(source, first - 1);
    if (before != TOK_LBRACE && before != TOK_RBRACE && before != TOK_SEMICOLON) return 0;
  }
  return str_in(token_text(source, first), "return break continue") ? first : 0;
}

const Construct *jump_target(const Outline *self, TokenId jump) {
  bool is_break = token_is(self->source, jump, "break");
  if (!is_break && !token_is(self->source, jump, "continue")) return NULL;
  const Construct *around = construct_around(self, jump);
  for (int depth = 0; around && depth < DEEPEST; depth++, around = around->outer)
    if (around->kind == CONSTRUCT_LOOP || (is_break && around->kind == CONSTRUCT_SWITCH))
      return around;
  return NULL;
}

const Construct *branching_between(const Outline *self, TokenId a, TokenId b) {
  const Construct *around = construct_around(self, a);
  for (int depth = 0; around && depth < DEEPEST; depth++, around = around->outer) {
    if (!span_has(around->whole, b)) continue;
    bool differs = (span_has(around->body, a) && span_has(around->otherwise, b)) ||
                   (span_has(around->body, b) && span_has(around->otherwise, a));
    return differs ? around : NULL;
  }
  return NULL;
}

bool is_in_lambda(const Source *source, Span span, TokenId id) {
  enum { LONGEST_HEAD = 12 };
  TokenId open = source->tokens[id].parent;
  for (int depth = 0; open > span.first && depth < DEEPEST;
       depth++, open = source->tokens[open].parent) {
    if (token_kind(source, open) != TOK_LBRACE) continue;
    TokenId at = open - 1;
    for (int seen = 0; seen < LONGEST_HEAD; seen++, at = token_skip_back(source, at)) {
      TokenKind kind = token_kind(source, at);
      Keyword keyword = token_keyword(source, at);
      if (kind == TOK_RBRACKET) return true;
      if ((kind != TOK_NAME && kind != TOK_RPAREN && kind != TOK_ARROW && kind != TOK_SCOPE) ||
          keyword == KW_CONTROL || keyword == KW_ELSE || keyword == KW_DO)
        break;
    }
  }
  return false;
}
