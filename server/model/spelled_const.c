#include "model/spelled_const.h"

#include "model/lookup.h"
#include "model/name_owner.h"

enum { DEEPEST = 8 };

static void add_word(Constness *self, bool is_star, bool is_const) {
  if (self->depth >= DEEPEST) return;
  self->depth += is_star;
  self->levels |= (unsigned)is_const << self->depth;
}

Constness constness_of_text(Str type) {
  Constness self = {0};
  for (size_t at = 0; at < type.len; at++)
    add_word(&self, type.ptr[at] == '*', str_starts_with(str_skip(type, at), STR("const")));
  return self;
}

static void add_tokens(Constness *self, const Source *source, TokenId first, TokenId end) {
  for (TokenId at = first; at < end;) {
    add_word(self, token_kind(source, at) == TOK_STAR,
             token_is(source, at, "const") || token_is(source, at, "constexpr"));
    TokenId after = token_kind(source, at) == TOK_LT ? template_skip(source, at) : 0;
    at = after ? after : token_skip(source, at);
  }
}

Span cast_target(const Source *source, Span expression) {
  TokenId first = expression.first;
  if (token_kind(source, first) == TOK_LPAREN) {
    Span type = span_inside(source, first);
    bool is_cast = token_kind(source, type.end - 1) == TOK_STAR &&
                   span_is_operand(source, (Span){type.end + 1, expression.end});
    return is_cast ? type : (Span){0};
  }
  TokenId open = call_open(source, first);
  bool is_cast = open > first + 1 && str_ends_with(token_text(source, first), STR("_cast")) &&
                 token_skip(source, open) == expression.end;
  return is_cast ? (Span){first + 2, open - 1} : (Span){0};
}

static TokenId declaration_of(FileModel *file, TokenId name) {
  TokenId local = local_declaration_of(file, name);
  if (local) return local;
  VisibleVec declarations = lookup_declared(file, token_text(file->source, name));
  bool is_plain = declarations.len == 1 && declarations.items->is_here &&
                  declarations.items->declared->declares == DECLARES_VARIABLE;
  return is_plain ? declarations.items->declared->token : 0;
}

/* In `const float *a, *b`, the words before the first star count for b too. */
static Constness declared_constness(const Source *source, TokenId name) {
  TokenId own = name;
  while (token_kind(source, own - 1) == TOK_STAR || token_keyword(source, own - 1) == KW_QUALIFIER)
    own--;
  TokenId first = own;
  while (token_kind(source, first - 1) == TOK_NAME || token_kind(source, first - 1) == TOK_SCOPE)
    first--;
  Constness self = {0};
  if (token_kind(source, own - 1) == TOK_COMMA && token_kind(source, own) == TOK_STAR)
    for (TokenId at = statement_around(source, name).first; token_kind(source, at) == TOK_NAME;
         at++)
      add_tokens(&self, source, at, at + 1);
  add_tokens(&self, source, first, name);
  for (TokenId at = name + 1; token_kind(source, at) == TOK_LBRACKET; at = token_skip(source, at))
    add_word(&self, true, false);
  return self;
}

Constness constness_of(FileModel *file, Span expression) {
  const Source *source = file->source;
  Constness self = {0};
  expression = strip_parentheses(source, expression);
  Span cast = cast_target(source, expression);
  if (!span_is_empty(cast)) {
    add_tokens(&self, source, cast.first, cast.end);
    return self;
  }
  if (token_kind(source, expression.first) == TOK_STRING ||
      (expression.end - expression.first > 3 && token_is(source, expression.end - 3, "c_str")))
    return (Constness){1, 1};
  bool is_address = token_kind(source, expression.first) == TOK_AMP;
  TokenId name = expression.first + is_address, at = name + 1;
  TokenId declaration = token_is_identifier(source, name) ? declaration_of(file, name) : 0;
  if (!declaration) return self;
  self = declared_constness(source, declaration);
  for (; token_kind(source, at) == TOK_LBRACKET; at = token_skip(source, at))
    if (self.depth-- == 0) return (Constness){0};
  self.depth += is_address;
  return at == expression.end || token_kind(source, at) == TOK_PLUS ? self : (Constness){0};
}

bool constness_converts(Constness given, Constness wanted) {
  if (!given.depth || !wanted.depth) return true;
  if (wanted.depth == 1) return !(given.levels >> (given.depth - 1) & 1) || (wanted.levels & 1);
  bool outer_are_const = true;
  for (int level = wanted.depth - 1; level >= 0 && given.depth == wanted.depth; level--) {
    bool has = given.levels >> level & 1, wants = wanted.levels >> level & 1;
    if (has != wants && (has || !outer_are_const)) return false;
    outer_are_const &= wants;
  }
  return true;
}
