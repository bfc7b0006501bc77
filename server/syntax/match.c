#include "syntax/match.h"

/* The next token, if it is of that kind. */
static TokenId next_if(const Source *source, TokenId id, TokenKind kind) {
  return is_followed_by(source, id, kind) ? id + 1 : 0;
}

static TokenId if_identifier(const Source *source, TokenId id) {
  return token_is_identifier(source, id) ? id : 0;
}

TokenId match_sequence(const Source *source, TokenId first, const char *words) {
  Str rest = str_from(words);
  for (TokenId at = first; at; at = token_after(source, at)) {
    if (!str_eq(token_text(source, at), str_cut(&rest, ' '))) return 0;
    if (rest.len == 0) return at;
  }
  return 0;
}

TokenId addressed_name(const Source *source, Span span) {
  if (token_kind(source, span.first) != TOK_AMP) return 0;
  return sole_identifier(source, (Span){span.first + 1, span.end});
}

Span operand_before(const Source *source, TokenId operation) {
  if (!token_before(source, operation)) return (Span){0};
  return (Span){postfix_start(source, operation), operation};
}

Span operand_after(const Source *source, TokenId operation) {
  TokenId first = token_after(source, operation);
  return first ? (Span){first, postfix_end(source, first)} : (Span){0};
}

Span subscript_of(const Source *source, TokenId name) {
  TokenId open = next_if(source, name, TOK_LBRACKET);
  return open ? span_inside(source, open) : (Span){0};
}

Cast cast_to(const Source *source, TokenId type) {
  TokenId before = token_before(source, type), after = token_after(source, type);
  if (token_kind(source, before) == TOK_LPAREN && token_kind(source, after) == TOK_RPAREN &&
      !token_is_identifier(source, token_before(source, before))) {
    Span operand = operand_after(source, after);
    return span_is_empty(operand) ? (Cast){0} : (Cast){{before, operand.end}, operand};
  }
  bool is_named = token_kind(source, before) == TOK_LT && token_kind(source, after) == TOK_GT;
  TokenId first = is_named ? token_before(source, before) : type;
  TokenId open = next_if(source, is_named ? after : type, TOK_LPAREN);
  if (!first || !open || !token_partner(source, open)) return (Cast){0};
  return (Cast){{first, token_skip(source, open)}, span_inside(source, open)};
}

Span template_arguments(const Source *source, TokenId name) {
  TokenId less = next_if(source, name, TOK_LT), end = less ? template_skip(source, less) : 0;
  return end && token_kind(source, end - 1) == TOK_GT ? (Span){less + 1, end - 1} : (Span){0};
}

bool is_whole_argument(const Source *source, Span span) {
  TokenId last = span_last(span);
  return last &&
         (is_preceded_by(source, span.first, TOK_LPAREN) ||
          is_preceded_by(source, span.first, TOK_COMMA)) &&
         (is_followed_by(source, last, TOK_RPAREN) || is_followed_by(source, last, TOK_COMMA));
}

TokenId name_after_type(const Source *source, TokenId type) {
  return if_identifier(source, token_after(source, type));
}

Span assigned_value(const Source *source, TokenId name) {
  TokenId assign = next_if(source, name, TOK_ASSIGN);
  if (!assign) return (Span){0};
  Span value = {assign + 1, assign + 1};
  for (;;) {
    TokenKind kind = token_kind(source, value.end);
    if (kind == TOK_END || kind == TOK_COMMA || kind == TOK_SEMICOLON || kind_closes(kind))
      return value;
    TokenId after_template = template_skip_operand(source, value.end);
    value.end = after_template ? after_template : token_skip(source, value.end);
  }
}

TokenId initializer_braces(const Source *source, TokenId name) {
  TokenId assign = next_if(source, name, TOK_ASSIGN);
  return next_if(source, assign ? assign : name, TOK_LBRACE);
}

TokenId initialized_name(const Source *source, TokenId brace) {
  if (token_kind(source, brace) != TOK_LBRACE) return 0;
  TokenId name = token_before(source, brace);
  if (token_kind(source, name) == TOK_ASSIGN) name = token_before(source, name);
  return if_identifier(source, name);
}

TokenId braces_of_type(const Source *source, TokenId type) {
  if (is_preceded_by(source, type, TOK_ARROW)) return 0;
  TokenId name = name_after_type(source, type);
  return name ? initializer_braces(source, name) : next_if(source, type, TOK_LBRACE);
}

Span object_of(const Source *source, TokenId member) {
  if (!token_before(source, member) || !is_member_access(source, member)) return (Span){0};
  return operand_before(source, member - 1);
}

TokenId member_of(const Source *source, TokenId object) {
  TokenId member = token_after(source, token_after(source, object));
  return token_kind(source, member) == TOK_NAME && is_member_access(source, member) ? member : 0;
}

TokenId designator_braces(const Source *source, TokenId member) {
  if (!is_preceded_by(source, member, TOK_DOT)) return 0;
  TokenId dot = member - 1, brace = source->tokens[dot].parent;
  bool begins_element =
      is_preceded_by(source, dot, TOK_LBRACE) || is_preceded_by(source, dot, TOK_COMMA);
  return begins_element && token_kind(source, brace) == TOK_LBRACE ? brace : 0;
}

TokenId name_after_scope(const Source *source, TokenId qualifier) {
  return next_if(source, next_if(source, qualifier, TOK_SCOPE), TOK_NAME);
}

TokenId find_outside_brackets(const Source *source, Span span, TokenKind kind) {
  for (TokenId at = span.first; at < span.end && token_kind(source, at) != TOK_END;
       at = token_skip(source, at))
    if (token_kind(source, at) == kind) return at;
  return 0;
}
