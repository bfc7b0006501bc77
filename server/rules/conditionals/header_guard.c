#include "mappings/lists/header_guards.h"
#include "model/directive_queries.h"
#include "rules/context.h"

static bool tests_too(const Source *source, const Directive *directive, const char *guard) {
  for (TokenId id = directive->operands.first; id < directive->operands.end; id++)
    if (token_is(source, id, guard)) return true;
  return false;
}

static void add_test(RuleContext *cx, Fix *fix, TokenId use, const char *guard) {
  const Source *source = cx->source;
  const Directive *directive = source_directive_of(source, use);
  Span test = {use, use + 1};
  if (!is_ifdef(source, directive))
    test = is_preceded_by(source, use, TOK_LPAREN) ? (Span){use - 2, token_skip(source, use - 1)}
                                                   : (Span){use - 1, use + 1};
  bool is_whole = test.first == directive->operands.first && test.end == directive->operands.end;
  const char *form = str_ends_with(token_text(source, directive->keyword), STR("ndef"))
                         ? "$0 && !defined(%s)"
                     : is_whole ? "$0 || defined(%s)"
                                : "($0 || defined(%s))";
  fix_wrap_test(cx->arena, fix, source, test, str_format(cx->arena, form, guard));
}

static bool is_tested(const Source *source, const Directive *directive, TokenId use) {
  if (!directive || directive->kind < DIRECTIVE_IF) return false;
  return is_ifdef(source, directive) ? use == directive->operands.first
                                     : is_operand_of_defined(source, use);
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  for (size_t i = 0; source->branches.len > 1 && i < COUNT_OF(HEADER_GUARDS); i++) {
    /* `#ifndef X` above `#define X`: the file replaces the header. */
    if (directive_on(source, DIRECTIVE_DEFINE, HEADER_GUARDS[i].cuda)) continue;
    EACH_USE (use, source, HEADER_GUARDS[i].cuda) {
      const Directive *directive = source_directive_of(source, use);
      if (!is_tested(source, directive, use)) continue;
      claim(cx, use);
      if (tests_too(source, directive, HEADER_GUARDS[i].hip)) continue;
      Finding *finding =
          report(cx, SEVERITY_WARNING, token_range(source, use),
                 "%s is defined by a CUDA header, so it is undefined on AMD. Also test %s",
                 HEADER_GUARDS[i].cuda.ptr, HEADER_GUARDS[i].hip);
      Fix *fix =
          add_safe_fix(cx, finding, str_format(cx->arena, "Also test %s", HEADER_GUARDS[i].hip));
      add_test(cx, fix, use, HEADER_GUARDS[i].hip);
    }
  }
}

const Rule rule_header_guard = {
    .code = "header-guard",
    .check = check,
};
