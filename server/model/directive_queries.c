#include "model/directive_queries.h"

Directives directives_in(const Source *source, uint32_t arm) {
  const Branch *branch = &source->branches.items[arm];
  return (Directives){source->directives.items + branch->directive + 1,
                      source->directives.items + source_directive_from(source, branch->range.end)};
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

void fix_wrap_test(Arena *arena, Fix *fix, const Source *source, Span test, Str pattern) {
  const Directive *directive = source_directive_of(source, test.first);
  if (is_ifdef(source, directive)) {
    Str keyword = token_text(source, directive->keyword);
    bool is_negated = str_ends_with(keyword, STR("ndef"));
    fix_replace(arena, fix, token_range(source, directive->keyword),
                str_slice(keyword, 0, keyword.len - 3 - is_negated));
    pattern = str_replace_all(arena, pattern, STR("$0"),
                              is_negated ? STR("!defined($0)") : STR("defined($0)"));
  }
  fix_wrap(arena, fix, span_range(source, test), pattern);
}
