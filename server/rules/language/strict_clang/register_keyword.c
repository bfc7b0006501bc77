/* The keyword `register`. */
#include "rules/language/strict_clang/checks.h"

/* Dropped in C++17, which HIP needs. With `asm("r0")` after it, it names a register, and stays. */
void check_register(RuleContext *cx, TokenId keyword) {
  const Source *source = cx->source;
  const Directive *directive = source_directive_of(source, keyword);
  if ((directive && !span_has(directive->body, keyword)) ||
      token_kind(source, keyword + 1) != TOK_NAME)
    return;
  Span statement = statement_around(source, keyword);
  for (TokenId id = keyword; id < statement.end; id = token_skip(source, id))
    if (token_keyword(source, id) == KW_ASM) return;
  Finding *finding =
      report(cx, SEVERITY_ERROR, token_range(source, keyword), "Clang refuses `register` in C++17");
  finding->subject = STR("register");
  fix_delete(cx->arena, add_safe_fix(cx, finding, STR("Remove `register`")), source->text,
             finding->range);
}
