#include "model/constants.h"

#include "model/lookup.h"
#include "model/name_owner.h"

typedef struct {
  FileModel *file;
  int depth;
} Constants;

static Value constant_named(void *self, const Source *source, TokenId name);

static Value constant_in(Constants constants, const Source *source, Span expression) {
  if (++constants.depth > DEEPEST_EXPANSION) return (Value){0};
  return evaluate(source, expression, &(World){&constants, constant_named});
}

static Value text_value(Constants constants, Str text) {
  uint64_t number;
  if (integer_value(text, &number)) return value_known((int64_t)number);
  if (text.len == 0 || text.len > 256) return (Value){0};
  const Source *source = source_parse(constants.file->arena, text);
  return constant_in(constants, source, (Span){1, source->code_end});
}

static Value project_constant(Constants constants, Str name) {
  FileModel *file = constants.file;
  const Value *cached = map_get(&file->constants, name);
  if (cached) return *cached;
  Value *value = ARENA_NEW(file->arena, Value), agreed = {0};
  map_put(file->arena, &file->constants, name, value);

  Str defined;
  if (options_define(file->options, name, &defined)) return *value = text_value(constants, defined);
  VisibleVec declarations = lookup_declared(file, name);
  VEC_EACH (const Visible, seen, &declarations) {
    Value next = text_value(constants, seen->declared->value);
    if (!next.is_known || (agreed.is_known && next.number != agreed.number)) return *value;
    agreed = next;
  }
  return *value = agreed;
}

static Value local_constant(Constants constants, TokenId declaration) {
  const Source *source = constants.file->source;
  if (token_kind(source, declaration + 1) != TOK_ASSIGN ||
      token_kind(source, source->tokens[declaration].parent) != TOK_LBRACE)
    return (Value){0};
  if (!str_contains(span_text(source, (Span){statement_start(source, declaration), declaration}),
                    STR("const")))
    return (Value){0};
  Span statement = statement_around(source, declaration);
  Span value = {declaration + 2, declaration + 2};
  while (value.end < statement.end - 1 && token_kind(source, value.end) != TOK_COMMA)
    value.end = token_skip(source, value.end);
  return constant_in(constants, source, value);
}

static Value constant_named(void *self, const Source *source, TokenId name) {
  const Constants *constants = self;
  if (source == constants->file->source) {
    if (is_macro_parameter(source, source_directive_of(source, name), name)) return (Value){0};
    TokenId declaration = local_declaration_of(constants->file, name);
    if (declaration) return local_constant(*constants, declaration);
  }
  return project_constant(*constants, token_text(source, name));
}

Value constant_value(FileModel *file, Span expression) {
  const Source *source = file->source;
  /* Most are one token, and need no evaluator. */
  TokenId only = expression.end == expression.first + 1 ? expression.first : 0;
  uint64_t number;
  if (token_is_identifier(source, only)) return constant_named(&(Constants){file, 1}, source, only);
  if (token_kind(source, only) == TOK_NUMBER && integer_value(token_text(source, only), &number))
    return value_known((int64_t)number);
  return constant_in((Constants){file}, source, expression);
}
