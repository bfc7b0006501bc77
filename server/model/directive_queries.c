#include "model/directive_queries.h"

Directives directives_in(const Source *source, uint32_t branch) {
  assert(branch < source->branches.len);
  const Branch *entry = &source->branches.items[branch];
  return (Directives){source->directives.items + entry->directive + 1,
                      source->directives.items + source_directive_from(source, entry->range.end)};
}

bool is_ifdef(const Source *source, const Directive *directive) {
  return directive->kind >= DIRECTIVE_IF &&
         str_ends_with(token_text(source, directive->keyword), STR("def"));
}

bool is_operand_of_defined(const Source *source, TokenId name) {
  return token_is(source, name - 1 - (token_kind(source, name - 1) == TOK_LPAREN), "defined");
}

const Directive *directive_on(const Source *source, DirectiveKind kind, Str macro) {
  EACH_USE (use, source, macro) {
    const Directive *directive = source_directive_of(source, use);
    if (directive && directive->kind == kind && directive->operands.first == use) return directive;
  }
  return NULL;
}

const Source *macro_parsed(Arena *arena, const Declared *macro) {
  return source_parse(arena, str_format(arena, "#define M%.*s %.*s", STR_ARG(macro->parameters),
                                        STR_ARG(macro->value)));
}
