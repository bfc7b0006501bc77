#include "cxx_shape.h"

#include "syntax/evaluate.h"
#include "syntax/query.h"

static size_t open_conditionals(const Source *source) {
  size_t depth = 0;
  VEC_EACH (const Directive, directive, &source->directives) {
    if (depth == 0 && str_in(token_text(source, directive->keyword), "elif else endif"))
      return SIZE_MAX;
    depth += directive->kind == DIRECTIVE_IF;
    depth -= directive->kind == DIRECTIVE_ENDIF;
  }
  return depth;
}

static bool is_closed(Str literal, const char *closers) {
  return literal.len >= 2 && literal.ptr[literal.len - 1] &&
         strchr(closers, literal.ptr[literal.len - 1]) && literal.ptr[literal.len - 2] != '\\';
}

bool is_whole(const Source *source) {
  for (TokenId id = 1; id < source->token_count; id++) {
    TokenKind kind = token_kind(source, id);
    if (kind == TOK_OTHER || (kind == TOK_HASH && !token_in_directive(source, id))) return false;
    if ((kind_opens(kind) || kind_closes(kind)) && !token_partner(source, id)) return false;
    if (kind >= TOK_STRING && kind <= TOK_HEADER_NAME && !is_closed(token_text(source, id), "\"'>"))
      return false;
  }
  VEC_EACH (const Directive, directive, &source->directives)
    if (directive->kind == DIRECTIVE_INCLUDE &&
        token_kind(source, directive->operands.first) == TOK_LT)
      return false;
  Str last = source->comments.len ? str_range(source->text, *VEC_LAST(&source->comments)) : STR("");
  bool ends_in_comment =
      str_starts_with(last, STR("/*")) && !str_ends_with(str_skip(last, 2), STR("*/"));
  return !ends_in_comment && open_conditionals(source) == 0;
}

static bool is_literal(TokenKind kind) { return kind >= TOK_NUMBER && kind <= TOK_CHAR; }

/* Not `*`, `&` and `>`, with which a type may end. */
static bool wants_operand_after(TokenKind kind) {
  if (kind == TOK_STAR || kind == TOK_AMP || kind == TOK_AND || kind == TOK_GT || kind == TOK_SHR)
    return false;
  return binary_precedence(kind) || kind == TOK_COMMA || kind == TOK_SCOPE || kind == TOK_DOT ||
         kind == TOK_ARROW || kind == TOK_QUESTION || kind == TOK_ASSIGN ||
         kind == TOK_COMPOUND_ASSIGN || kind == TOK_NOT || kind == TOK_TILDE;
}

/* Not `<` and `>`, with which the brackets of a template or a launch go on. */
static bool wants_operand_before(TokenKind kind) {
  return kind == TOK_COMMA || kind == TOK_ARROW || kind == TOK_QUESTION || kind == TOK_ASSIGN ||
         kind == TOK_COMPOUND_ASSIGN || kind == TOK_SLASH || kind == TOK_PERCENT ||
         kind == TOK_PIPE || kind == TOK_CARET || kind == TOK_OR ||
         (kind >= TOK_LE && kind <= TOK_NE);
}

static bool ends_statement(TokenKind kind) {
  return kind == TOK_END || kind == TOK_SEMICOLON || kind == TOK_LBRACE || kind == TOK_RBRACE;
}

static bool lacks_operand(const Source *source, TokenId id) {
  TokenKind kind = token_kind(source, id), before = token_kind(source, id - 1),
            after = token_kind(source, id + 1);
  bool is_capture = kind == TOK_ASSIGN && before == TOK_LBRACKET;
  if (is_capture || token_keyword(source, id - 1) == KW_OPERATOR) return false;
  if (kind == TOK_DOT && before != TOK_LBRACE && before != TOK_COMMA &&
      (before == TOK_SEMICOLON || before == TOK_LPAREN || wants_operand_after(before)))
    return true;
  if (wants_operand_before(kind) &&
      (before == TOK_END || before == TOK_SEMICOLON || kind_opens(before)))
    return true;
  if (kind == TOK_COMMA && after == TOK_RBRACE) return false;
  /* In `asm("" :: "r"(x))` and `asm("" ::)`, the `::` is two colons. */
  if (kind == TOK_SCOPE && (before == TOK_STRING || before == TOK_RPAREN)) return false;
  return wants_operand_after(kind) &&
         (wants_operand_before(after) || kind_closes(after) || after == TOK_SEMICOLON ||
          after == TOK_END || (after == TOK_GT && kind != TOK_LT));
}

/* A name in capitals may be a macro, and stand for anything. */
static bool is_plain_name(const Source *source, TokenId id) {
  Str text = token_text(source, id);
  return token_is_identifier(source, id) && !is_all_capitals(text) && !str_in(text, "and or not");
}

static bool may_end_statement(const Source *source, TokenId last) {
  if (ends_statement(token_kind(source, last))) return true;
  if (token_kind(source, last) == TOK_RPAREN) last = token_skip_back(source, last);
  return token_is_identifier(source, last) && !is_plain_name(source, last);
}

static bool is_in_body(const Source *source, TokenId id) {
  const Function *function = source_function_of(source, id);
  return function && function->body && id > function->body;
}

static bool opens_call(const Source *source, TokenId open) {
  return token_kind(source, open) == TOK_LPAREN && is_plain_name(source, open - 1) &&
         is_in_body(source, open);
}

static bool lacks_operator(const Source *source, TokenId id) {
  TokenKind kind = token_kind(source, id), after = token_kind(source, id + 1);
  bool precedes_operand = is_plain_name(source, id + 1) || after == TOK_NUMBER || after == TOK_CHAR;
  if (kind == TOK_STRING)
    return token_keyword(source, id - 1) != KW_EXTERN &&
           (after == TOK_NUMBER || after == TOK_LBRACE);
  if (is_literal(kind))
    return after == TOK_NAME || is_literal(after) || after == TOK_LPAREN || after == TOK_LBRACE;
  if (kind == TOK_RPAREN) return precedes_operand && opens_call(source, token_partner(source, id));
  return is_plain_name(source, id) &&
         (after == TOK_NUMBER ||
          (precedes_operand && opens_call(source, source->tokens[id].parent)));
}

static bool is_misplaced(const Source *source, TokenId id) {
  TokenId parent = source->tokens[id].parent;
  TokenKind before = token_kind(source, id - 1);
  switch (token_kind(source, id)) {
  case TOK_SEMICOLON:
    return parent && token_kind(source, parent) != TOK_LBRACE &&
           token_keyword(source, parent - 1) != KW_CONTROL &&
           !is_all_capitals(token_text(source, parent - 1));
  case TOK_LPAREN:
  case TOK_LBRACE: return !parent && ends_statement(before);
  case TOK_RBRACE: /* of a block */
    return token_kind(source, token_partner(source, id) - 1) == TOK_RPAREN &&
           !may_end_statement(source, id - 1) && token_kind(source, id + 1) != TOK_SEMICOLON;
  case TOK_NAME: return str_in(token_text(source, id), "return threadIdx __syncthreads") && !parent;
  default: return false;
  }
}

static bool is_sound_directive(const Source *source, const Directive *directive) {
  Span operands = directive->operands;
  size_t count = operands.end - operands.first;
  switch (directive->kind) {
  case DIRECTIVE_INCLUDE:
    return count == 1 && (token_kind(source, operands.first) == TOK_HEADER_NAME ||
                          token_kind(source, operands.first) == TOK_NAME);
  case DIRECTIVE_DEFINE:
  case DIRECTIVE_UNDEF: return token_kind(source, operands.first) == TOK_NAME;
  case DIRECTIVE_IF:
  case DIRECTIVE_ELIF:
    if (str_ends_with(token_text(source, directive->keyword), STR("def")))
      return count == 1 && token_kind(source, operands.first) == TOK_NAME;
    for (TokenId id = operands.first; id < operands.end; id++)
      if (lacks_operand(source, id) ||
          (!token_is(source, id, "defined") && lacks_operator(source, id)))
        return false;
    return count > 0;
  case DIRECTIVE_ELSE:
  case DIRECTIVE_ENDIF: return count == 0;
  case DIRECTIVE_OTHER: return token_is(source, directive->keyword, "line");
  default: return true;
  }
}

bool looks_like_cxx(const Source *source) {
  if (!is_whole(source) || str_find_char(source->text, '\0') != STR_NPOS) return false;
  VEC_EACH (const Directive, directive, &source->directives)
    if (!is_sound_directive(source, directive)) return false;
  for (TokenId id = 1; id < source->code_end; id++)
    if (lacks_operand(source, id) || lacks_operator(source, id) || is_misplaced(source, id))
      return false;
  return may_end_statement(source, source->code_end - 1);
}
