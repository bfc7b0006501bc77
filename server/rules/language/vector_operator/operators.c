#include "rules/language/vector_operator/operators.h"

Str vector_of(RuleContext *cx, Type type) {
  StrVec vectors = {0};
  if (!type.pointers) add_vectors_named(cx->file, type.name, &vectors);
  return vectors.len ? vectors.items[0] : STR("");
}

bool hip_takes_number(Str symbol) {
  return symbol.len && str_in(symbol, "+ - * / % ^ & | << >> == != += -= *= /=");
}

bool is_no_template_in_hip(Str symbol) { return str_in(symbol, "* / += -= *= /="); }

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
