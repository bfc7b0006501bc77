/* Tells a parameter or local variable that is being declared from a name that is being used. */
#include "syntax/query.h"

static bool is_parameter_list(const Source *source, TokenId open) {
  if (token_kind(source, open) != TOK_LPAREN) return false;
  const Function *function = source_function_of(source, open);
  if (function && function->parameters == open) return true;
  bool is_lambda = token_kind(source, open - 1) == TOK_RBRACKET &&
                   token_kind(source, token_skip(source, open)) == TOK_LBRACE;
  return is_lambda || token_keyword(source, open - 1) == KW_DEVICE;
}

/* Whether a declaration can begin at `first`, where `a * b` and `a < b > c` could be arithmetic. */
static bool begins_declaration(const Source *source, TokenId first, TokenId name) {
  TokenId before = first - 1, parent = source->tokens[name].parent;
  Keyword keyword = token_keyword(source, before);
  if (keyword == KW_QUALIFIER || keyword == KW_STORAGE || keyword == KW_RECORD ||
      keyword == KW_TYPENAME || keyword == KW_SHARED || keyword == KW_TYPEDEF)
    return true;
  TokenKind kind = token_kind(source, before), after = token_kind(source, name + 1);
  if (is_parameter_list(source, parent)) return before == parent || kind == TOK_COMMA;
  if (kind == TOK_LPAREN) return after == TOK_ASSIGN || after == TOK_COLON;
  return (kind == TOK_SEMICOLON || kind == TOK_LBRACE || kind == TOK_RBRACE) &&
         token_kind(source, parent) == TOK_LBRACE &&
         (after == TOK_ASSIGN || after == TOK_SEMICOLON || after == TOK_LBRACE);
}

/* In `int a = 1, b;` the type stands before an earlier name. */
static bool continues_declaration(const Source *source, TokenId name) {
  TokenId brace = source->tokens[name].parent;
  if (token_kind(source, brace) != TOK_LBRACE) return false;
  /* A list of values, which may be very long, has no semicolon. */
  TokenKind before = token_kind(source, brace - 1);
  if (before == TOK_ASSIGN ||
      (before == TOK_COMMA && token_kind(source, source->tokens[brace].parent) == TOK_LBRACE))
    return false;
  Span statement = statement_around(source, name);
  if (token_kind(source, statement.end - 1) != TOK_SEMICOLON) return false;
  for (TokenId at = statement.first; at < name; at = token_skip(source, at)) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_LT || kind == TOK_ASSIGN) break;
    if (kind == TOK_COMMA) return false;
    if (!token_is_identifier(source, at) || !declares_local(source, at)) continue;
    for (; at < name; at = token_skip(source, at))
      if (template_skip(source, at) > name) return false;
    return true;
  }
  return false;
}

/* Whether `open` begins the names of `auto [a, b]`, or those of a plain enumeration in a function.
 */
static bool lists_names(const Source *source, TokenId open) {
  if (!open) return false;
  TokenId at = open - 1;
  if (token_kind(source, open) == TOK_LBRACKET) {
    at -= token_kind(source, at) == TOK_AMP || token_kind(source, at) == TOK_AND;
    return token_is(source, at, "auto");
  }
  if (token_kind(source, open) != TOK_LBRACE || !source->tokens[open].parent) return false;
  while (token_keyword(source, at) == KW_BUILTIN_TYPE) at--;
  at -= token_kind(source, at) == TOK_COLON;
  at -= token_is_identifier(source, at);
  return token_keyword(source, at) == KW_ENUM && source_function_of(source, open);
}

/* `[name = value](…) {`, unless the value uses the outer name, which must not be hidden from it. */
static bool is_new_capture(const Source *source, TokenId name) {
  TokenId open = source->tokens[name].parent, next = source->tokens[name].link;
  if (token_kind(source, open) != TOK_LBRACKET || token_kind(source, name + 1) != TOK_ASSIGN)
    return false;
  TokenId end = token_skip(source, open);
  return !(next > name && next < end) && !token_is_identifier(source, open - 1) &&
         (token_kind(source, end) == TOK_LPAREN || token_kind(source, end) == TOK_LBRACE ||
          token_keyword(source, end) == KW_DEVICE);
}

/* `int name(8)` in a function. With anything but a value first, it may declare a function. */
static bool has_direct_initializer(const Source *source, TokenId name) {
  if (token_keyword(source, name - 1) != KW_BUILTIN_TYPE || !source->tokens[name].parent)
    return false;
  const Function *function = source_function_of(source, name);
  TokenKind second =
      token_kind(source, name + 2) == TOK_END ? TOK_END : token_kind(source, name + 3);
  return function && function->body && name > function->body &&
         (token_kind(source, name + 2) == TOK_NUMBER ||
          (token_is_identifier(source, name + 2) && second != TOK_NAME && second != TOK_STAR));
}

bool declares_local(const Source *source, TokenId name) {
  TokenId parent = source->tokens[name].parent;
  if (parent && (name - 1 == parent || token_kind(source, name - 1) == TOK_COMMA) &&
      (lists_names(source, parent) || is_new_capture(source, name)))
    return true;
  TokenKind after = token_kind(source, name + 1);
  Keyword word_before = token_keyword(source, name - 1);
  if (word_before == KW_USING || word_before == KW_NAMESPACE) return after == TOK_ASSIGN;
  if (word_before == KW_TYPENAME)
    return after == TOK_GT || after == TOK_COMMA || after == TOK_ASSIGN;
  if (word_before == KW_RECORD || word_before == KW_ENUM) return after == TOK_LBRACE;
  if (after == TOK_LPAREN) return has_direct_initializer(source, name);
  if (after != TOK_ASSIGN && after != TOK_SEMICOLON && after != TOK_COMMA && after != TOK_RPAREN &&
      after != TOK_LBRACKET && after != TOK_LBRACE && after != TOK_COLON && after != TOK_GT)
    return false;

  TokenId type = name - 1;
  bool is_indirect = false;
  for (;; type--) {
    TokenKind kind = token_kind(source, type);
    if (kind == TOK_STAR || kind == TOK_AMP || kind == TOK_AND)
      is_indirect = true;
    else if (token_keyword(source, type) != KW_QUALIFIER)
      break;
  }
  const Directive *directive = source_directive_of(source, name);
  if (directive && (directive->kind != DIRECTIVE_DEFINE || type < directive->body.first))
    return false;
  if (token_keyword(source, type) == KW_BUILTIN_TYPE) return true;
  if (token_kind(source, type) == TOK_COMMA) return continues_declaration(source, name);
  TokenId less = template_start(source, type);
  if (less) type = less - 1;
  if (!token_is_identifier(source, type)) return false;
  return (!is_indirect && !less) || begins_declaration(source, qualified_start(source, type), name);
}

Span local_scope(const Source *source, TokenId name) {
  TokenId parent = source->tokens[name].parent;
  if (lists_names(source, parent)) parent = source->tokens[parent].parent;
  if (token_kind(source, parent) == TOK_LBRACE && token_partner(source, parent))
    return (Span){name, token_partner(source, parent)};

  /* A parameter, or declared in the head of a statement: it lives in what follows. */
  const Function *function = source_function_of(source, name);
  if (function && (!function->body || name < function->body))
    return (Span){name, function->tokens.end};
  TokenId at = parent ? token_skip(source, parent) : name;
  for (TokenKind kind; kind = token_kind(source, at), kind != TOK_END && !kind_closes(kind);) {
    at = token_skip(source, at);
    if (kind == TOK_LBRACE || (parent && kind == TOK_SEMICOLON)) break;
  }
  return (Span){name, at};
}
