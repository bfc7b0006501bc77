#include "syntax/declared_type.h"

#include "syntax/query.h"

static bool is_decoration(const Source *source, TokenId id) {
  TokenKind kind = token_kind(source, id);
  Keyword keyword = token_keyword(source, id);
  return kind == TOK_STAR || kind == TOK_AMP || kind == TOK_AND || keyword == KW_QUALIFIER ||
         keyword == KW_SHARED || keyword == KW_STORAGE;
}

/* One spelling for each: `long unsigned int` is "unsigned long". Moves `last` before the words. */
static Str builtin_name(const Source *source, TokenId *last) {
  bool is_unsigned = false;
  Str base = STR("int");
  for (; token_keyword(source, *last) == KW_BUILTIN_TYPE; --*last) {
    Str word = token_text(source, *last);
    is_unsigned |= str_is(word, "unsigned");
    if (!str_in(word, "unsigned signed int") && !str_is(base, "double")) base = word;
  }
  if (!is_unsigned) return base;
  if (str_is(base, "int")) return STR("unsigned");
  return str_is(base, "long")    ? STR("unsigned long")
         : str_is(base, "short") ? STR("unsigned short")
                                 : STR("unsigned char");
}

/* Reads backwards from `*last`, which it moves to the token before the type. */
static Type type_ending_at(const Source *source, TokenId *last) {
  Type type = {0};
  for (; is_decoration(source, *last); --*last)
    type.pointers += token_kind(source, *last) == TOK_STAR;
  if (token_keyword(source, *last) == KW_BUILTIN_TYPE) {
    type.name = builtin_name(source, last);
    return type;
  }
  TokenId less = template_start(source, *last), name = less ? less - 1 : *last;
  if (!token_is_identifier(source, name)) return (Type){0};
  type.name = token_text(source, name);
  *last = qualified_start(source, name) - 1;
  return type;
}

/* In `float a = 1, *b;`, the `a`. */
static TokenId first_declarator(const Source *source, TokenId name) {
  for (TokenId at = statement_around(source, name).first + 1; at < name;) {
    TokenId after_template = template_skip(source, at);
    TokenKind after = token_kind(source, at + 1);
    if (token_is_identifier(source, at) &&
        (after == TOK_COMMA || after == TOK_ASSIGN || after == TOK_LBRACKET ||
         after == TOK_LPAREN || after == TOK_LBRACE))
      return at;
    at = after_template ? after_template : token_skip(source, at);
  }
  return 0;
}

Type declarator_type(const Source *source, TokenId name) {
  TokenId last = name - 1;
  int pointers = 0;
  for (; is_decoration(source, last); last--) pointers += token_kind(source, last) == TOK_STAR;
  if (token_kind(source, last) == TOK_COMMA) {
    TokenId first = first_declarator(source, name);
    if (!first) return (Type){0};
    last = first - 1;
  }
  for (TokenId at = name + 1; token_kind(source, at) == TOK_LBRACKET; at = token_skip(source, at))
    pointers++;
  return (Type){type_ending_at(source, &last).name, pointers};
}

Type written_type(const Source *source, Span span) {
  if (span_is_empty(span)) return (Type){0};
  TokenId last = span.end - 1;
  Type type = type_ending_at(source, &last);
  while (last >= span.first &&
         (token_keyword(source, last) == KW_QUALIFIER || token_keyword(source, last) == KW_RECORD))
    last--;
  return last + 1 == span.first ? type : (Type){0};
}
