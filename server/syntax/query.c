#include "syntax/query.h"

/* Bounds each guess, so that a file full of comparisons does not take quadratic time. */
enum { LONGEST_TEMPLATE = 256, LONGEST_STATEMENT = 4096 };

TokenId template_skip(const Source *source, TokenId less) {
  if (token_kind(source, less) != TOK_LT || token_kind(source, less - 1) != TOK_NAME) return 0;
  int depth = 0;
  TokenId at = less;
  for (int seen = 0; seen < LONGEST_TEMPLATE; seen++, at = token_skip(source, at)) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_END || kind == TOK_SEMICOLON || kind_closes(kind)) break;
    if (kind == TOK_LT && token_kind(source, at - 1) == TOK_NAME) depth++;
    if (kind == TOK_GT) depth--;
    if (kind == TOK_SHR) depth -= 2;
    if (depth <= 0) return at + 1;
  }
  return 0;
}

TokenId template_skip_operand(const Source *source, TokenId less) {
  TokenId after = template_skip(source, less);
  if (!after) return 0;
  switch (token_kind(source, after)) {
  case TOK_LPAREN:
  case TOK_LBRACE:
  case TOK_SCOPE:
  case TOK_COMMA:
  case TOK_RPAREN:
  case TOK_RBRACE:
  case TOK_SEMICOLON:
  case TOK_SHL:
  case TOK_END: return after;
  default: return 0;
  }
}

TokenId template_start(const Source *source, TokenId greater) {
  int depth = 0;
  TokenId at = greater;
  for (int seen = 0; seen < LONGEST_TEMPLATE; seen++, at = token_skip_back(source, at)) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_END || kind == TOK_SEMICOLON || kind_opens(kind)) break;
    if (kind == TOK_GT) depth++;
    if (kind == TOK_SHR) depth += 2;
    if (depth == 0) break;
    if (kind == TOK_LT && token_kind(source, at - 1) == TOK_NAME && --depth == 0) return at;
  }
  return 0;
}

static SpanVec split_list(Arena *arena, const Source *source, Span span,
                          TokenId (*skip_template)(const Source *, TokenId)) {
  SpanVec parts = {0};
  if (span_is_empty(span)) return parts;
  TokenId first = span.first;
  for (TokenId at = first; at < span.end && token_kind(source, at) != TOK_END;) {
    if (token_kind(source, at) == TOK_COMMA) {
      VEC_PUSH(arena, &parts, (Span){first, at});
      first = at + 1;
    }
    TokenId after = skip_template(source, at);
    at = after && after <= span.end ? after : token_skip(source, at);
  }
  VEC_PUSH(arena, &parts, (Span){first, span.end});
  return parts;
}

SpanVec split_at_commas(Arena *arena, const Source *source, Span span) {
  return split_list(arena, source, span, template_skip_operand);
}

SpanVec split_without_comparisons(Arena *arena, const Source *source, Span span) {
  return split_list(arena, source, span, template_skip);
}

TokenId call_open(const Source *source, TokenId name) {
  TokenId after_template = template_skip(source, name + 1);
  TokenId open = after_template ? after_template : name + 1;
  return token_kind(source, open) == TOK_LPAREN && token_partner(source, open) ? open : 0;
}

Call call_at(Arena *arena, const Source *source, TokenId name) {
  Call call = {name, call_open(source, name)};
  if (call.open) call.arguments = split_at_commas(arena, source, span_inside(source, call.open));
  return call;
}

/* The name that ends at `last`, which may close template arguments; else 0. */
static TokenId name_ending_at(const Source *source, TokenId last) {
  TokenId less = template_start(source, last);
  TokenId name = less ? less - 1 : last;
  return token_kind(source, name) == TOK_NAME ? name : 0;
}

TokenId callee_of(const Source *source, TokenId open) {
  return token_kind(source, open) == TOK_LPAREN ? name_ending_at(source, open - 1) : 0;
}

TokenId qualifier_of(const Source *source, TokenId name) {
  TokenId scope = name - 1 - (token_keyword(source, name - 1) == KW_TEMPLATE);
  if (token_kind(source, scope) != TOK_SCOPE) return 0;
  TokenId qualifier = name_ending_at(source, scope - 1);
  return qualifier && token_is_identifier(source, qualifier) ? scope - 1 : 0;
}

TokenId qualified_start(const Source *source, TokenId name) {
  for (TokenId last; (last = qualifier_of(source, name));) name = name_ending_at(source, last);
  return name - (token_kind(source, name - 1) == TOK_SCOPE);
}

static bool is_operand_name(const Source *source, TokenId id) {
  Keyword keyword = token_keyword(source, id);
  return id && token_kind(source, id) == TOK_NAME &&
         (keyword == KW_NONE || keyword == KW_EXPRESSION || keyword == KW_BUILTIN_TYPE);
}

/* Whether a bracket that follows `last` continues an expression, as a call or subscript does. */
static bool ends_operand(const Source *source, TokenId last) {
  TokenKind kind = token_kind(source, last);
  if (kind == TOK_RBRACKET) return true;
  if (kind == TOK_RPAREN) {
    TokenId open = token_partner(source, last);
    const Directive *macro = source_directive_of(source, last);
    return open && token_keyword(source, open - 1) != KW_CONTROL &&
           !token_is(source, open - 1, "constexpr") && !(macro && macro->parameters == open);
  }
  return is_operand_name(source, name_ending_at(source, last));
}

TokenId postfix_start(const Source *source, TokenId end) {
  const Directive *macro = source_directive_of(source, end - 1);
  TokenId first = end, least = macro ? macro->body.first : 1;
  while (first > least) {
    TokenId last = first - 1, name = name_ending_at(source, last);
    TokenKind kind = token_kind(source, last);
    if ((kind == TOK_RPAREN || kind == TOK_RBRACKET) && token_partner(source, last)) {
      first = token_partner(source, last);
      if (!ends_operand(source, first - 1)) break;
    } else if (is_operand_name(source, name) || kind == TOK_NUMBER || kind == TOK_STRING) {
      first = name ? qualified_start(source, name) : last;
      if (!is_member_access(source, first) && token_kind(source, first - 1) != TOK_PASTE) break;
      first--;
    } else {
      break;
    }
  }
  return first;
}

TokenId postfix_end(const Source *source, TokenId first) {
  TokenId at = first;
  for (TokenKind kind; kind = token_kind(source, at), kind == TOK_AMP || kind == TOK_STAR ||
                                                          kind == TOK_MINUS || kind == TOK_NOT ||
                                                          kind == TOK_TILDE || kind == TOK_SCOPE;)
    at++;
  TokenKind head = token_kind(source, at);
  if (head == TOK_END || head > TOK_LPAREN) return at;
  for (at = token_skip(source, at);;) {
    TokenKind kind = token_kind(source, at);
    TokenId after_template = template_skip_operand(source, at);
    if (after_template)
      at = after_template;
    else if (kind == TOK_LPAREN || kind == TOK_LBRACKET)
      at = token_skip(source, at);
    else if ((kind == TOK_DOT || kind == TOK_ARROW || kind == TOK_SCOPE || kind == TOK_PASTE) &&
             token_kind(source, at + 1) == TOK_NAME)
      at += 2;
    else
      return at;
  }
}

Span strip_parentheses(const Source *source, Span span) {
  while (!span_is_empty(span) && token_kind(source, span.first) == TOK_LPAREN &&
         token_partner(source, span.first) == span.end - 1)
    span = (Span){span.first + 1, span.end - 1};
  return span;
}

static bool ends_label(const Source *source, TokenId colon) {
  TokenId at = colon - 1;
  for (int seen = 0; seen < LONGEST_TEMPLATE; seen++, at = token_skip_back(source, at)) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_QUESTION) return false;
    if (kind == TOK_END || kind == TOK_SEMICOLON || kind == TOK_RBRACE || kind_opens(kind)) break;
  }
  return true;
}

static bool precedes_statement(const Source *source, TokenId id) {
  TokenKind kind = token_kind(source, id);
  TokenId open = kind == TOK_RPAREN ? token_partner(source, id) : 0;
  if (open)
    return token_keyword(source, open - 1) == KW_CONTROL || token_is(source, open - 1, "constexpr");
  if (kind == TOK_RBRACE) return token_kind(source, id + 1) != TOK_COMMA; /* T a{1}, b{2}; */
  return kind == TOK_END || kind == TOK_SEMICOLON || kind == TOK_LBRACE ||
         token_keyword(source, id) == KW_ELSE || token_keyword(source, id) == KW_DO ||
         (kind == TOK_COLON && ends_label(source, id));
}

static bool is_function_body(const Source *source, TokenId brace) {
  const Function *function = source_function_of(source, brace);
  return function && function->body == brace;
}

static TokenId outside_parentheses(const Source *source, TokenId id) {
  for (TokenId parent;
       (parent = source->tokens[id].parent) && token_kind(source, parent) != TOK_LBRACE;)
    id = parent;
  return id;
}

TokenId statement_start(const Source *source, TokenId id) {
  TokenId first = outside_parentheses(source, id);
  const Directive *macro = source_directive_of(source, first);
  TokenId least = macro ? macro->body.first : 1;
  for (int seen = 0;
       seen < LONGEST_STATEMENT && first > least && !precedes_statement(source, first - 1); seen++)
    first = token_skip_back(source, first - 1) + 1;
  return first;
}

Span statement_around(const Source *source, TokenId id) {
  Span span = {statement_start(source, id), outside_parentheses(source, id)};
  for (int seen = 0; seen < LONGEST_STATEMENT; seen++) {
    TokenKind kind = token_kind(source, span.end);
    if (kind == TOK_END || kind == TOK_RBRACE) break;
    bool is_last =
        kind == TOK_SEMICOLON || (kind == TOK_LBRACE && is_function_body(source, span.end));
    span.end = token_skip(source, span.end);
    if (is_last) break;
  }
  return span;
}

bool integer_value(Str literal, uint64_t *value) {
  if (literal.len == 0 || !is_digit(literal.ptr[0])) return false;
  for (char last;
       last = to_lower(literal.ptr[literal.len - 1]), last == 'u' || last == 'l' || last == 'z';)
    literal.len--;
  char marker = to_lower((char)(literal.len > 2 && literal.ptr[0] == '0' ? literal.ptr[1] : ' '));
  unsigned base = marker == 'x' ? 16 : marker == 'b' ? 2 : literal.ptr[0] == '0' ? 8 : 10;
  uint64_t sum = 0;
  for (size_t i = base == 16 || base == 2 ? 2 : 0; i < literal.len; i++) {
    char c = to_lower(literal.ptr[i]);
    if (c == '\'') continue;
    unsigned digit = is_digit(c)   ? (unsigned)(c - '0')
                     : is_lower(c) ? (unsigned)(c - 'a' + 10)
                                   : base;
    if (digit >= base) return false;
    sum = sum * base + digit;
  }
  *value = sum;
  return true;
}

Range string_contents(const Source *source, TokenId literal) {
  Range range = token_range(source, literal);
  Str text = token_text(source, literal);
  size_t quote = str_find_char(text, '"');
  size_t opener = quote + 1, closer = text.len > opener && text.ptr[text.len - 1] == '"';
  if (quote > 0 && text.ptr[quote - 1] == 'R') {
    opener = str_find_char(text, '(') + 1;
    closer = opener - quote;
  }
  if (opener + closer > text.len) closer = 0;
  return (Range){range.start + (uint32_t)opener, range.end - (uint32_t)closer};
}

bool is_macro_parameter(const Source *source, const Directive *macro, TokenId name) {
  if (!macro || !macro->parameters || token_kind(source, name) != TOK_NAME) return false;
  for (TokenId at = macro->parameters + 1; at < macro->body.first; at++)
    if (source->tokens[at].symbol == source->tokens[name].symbol) return true;
  return token_is(source, name, "__VA_ARGS__");
}

bool is_all_capitals(Str name) {
  for (size_t i = 0; i < name.len; i++)
    if (is_lower(name.ptr[i])) return false;
  return name.len > 0;
}

int macro_parameter_index(const Source *source, const Directive *macro, TokenId name) {
  if (!is_macro_parameter(source, macro, name)) return -1;
  int index = 0;
  for (TokenId at = macro->parameters + 1; at < macro->body.first; at++) {
    if (source->tokens[at].symbol == source->tokens[name].symbol) break;
    index += token_kind(source, at) == TOK_COMMA;
  }
  return index;
}

TokenId find_keyword(const Source *source, Span span, Keyword keyword) {
  for (TokenId id = span.first; id < span.end; id++)
    if (token_keyword(source, id) == keyword) return id;
  return 0;
}
