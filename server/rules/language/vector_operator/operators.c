#include "rules/language/vector_operator/operators.h"

Str vector_of(RuleContext *cx, Type type) {
  StrVec vectors = {0};
  if (!type.pointers) add_vectors_named(cx->file, type.name, &vectors);
  return vectors.len ? vectors.items[0] : STR("");
}

bool hip_takes_number(Str symbol) {
  return symbol.len && str_in(symbol, "+ - * / % ^ & | << >> == != += -= *= /=");
}

TokenId namespace_around(const Source *source, TokenId id) {
  for (TokenId open = source->tokens[id].parent; open; open = source->tokens[open].parent) {
    TokenId at = token_before(source, open);
    while (token_is_identifier(source, at) || token_kind(source, at) == TOK_SCOPE)
      at = token_before(source, at);
    if (token_keyword(source, at) == KW_NAMESPACE) return open;
  }
  return 0;
}

int template_parameter_of(RuleContext *cx, const Operator *self, Type type) {
  const Source *source = cx->source;
  const Function *function = self->function;
  TokenId keyword =
      find_keyword(source, (Span){function->tokens.first, function->name}, KW_TEMPLATE);
  if (!keyword || type.pointers || !type.name.len) return -1;
  int index = 0;
  TokenId end = template_skip(source, keyword + 1);
  for (TokenId at = keyword + 2; at < (end ? end : function->name);) {
    if (str_eq(token_text(source, at), type.name)) return index;
    index += token_kind(source, at) == TOK_COMMA;
    TokenId after = template_skip(source, at);
    at = after ? after : token_skip(source, at);
  }
  return -1;
}

static Str element_of(RuleContext *cx, const Operator *self, int side, int index) {
  Str name = token_text(cx->source, span_last(self->parameters[side]));
  return vector_of(cx, self->types[side]).len
             ? str_format(cx->arena, "%.*s.%c", STR_ARG(name), "xyzw"[index])
             : name;
}

static bool has_body(RuleContext *cx, const Operator *self, Str body, Str vector, int first_side) {
  StrBuf expected = {cx->arena};
  if (!self->assigns) strbuf_format(&expected, "returnmake_%.*s(", STR_ARG(vector));
  int length = vector_length(vector, NULL);
  for (int i = 0; i < length; i++)
    strbuf_format(&expected, "%.*s%.*s%.*s%s", STR_ARG(element_of(cx, self, first_side, i)),
                  STR_ARG(self->symbol), STR_ARG(element_of(cx, self, 1 - first_side, i)),
                  self->assigns    ? ";"
                  : i + 1 < length ? ","
                                   : ");");
  if (self->assigns && body.len > expected.len)
    strbuf_format(&expected, "return%.*s;",
                  STR_ARG(token_text(cx->source, span_last(self->parameters[0]))));
  return str_eq(body, strbuf_str(&expected));
}

bool is_element_wise(RuleContext *cx, const Operator *self) {
  const Source *source = cx->source;
  Str vector = vector_of(cx, self->types[0]);
  if (!vector.len) vector = vector_of(cx, self->types[1]);
  if (!self->function->body || !vector.len) return false;
  StrBuf body = {cx->arena};
  Span inside = span_inside(source, self->function->body);
  for (TokenId id = inside.first; id < inside.end; id++) strbuf_add(&body, token_text(source, id));
  return has_body(cx, self, strbuf_str(&body), vector, 0) ||
         (str_in(self->symbol, "+ *") && has_body(cx, self, strbuf_str(&body), vector, 1));
}
