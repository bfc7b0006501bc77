/* `#pragma unroll` in the body of a macro. */
#include "rules/language/strict_clang/checks.h"

/* `#define UNROLL #pragma unroll`: nvcc reads its preprocessor's output anew. */
void check_pragma(RuleContext *cx, TokenId unroll) {
  const Source *source = cx->source;
  const Directive *macro = source_directive_of(source, unroll);
  if (!macro || macro->kind != DIRECTIVE_DEFINE || macro->body.first + 2 != unroll ||
      token_kind(source, unroll - 2) != TOK_HASH || !token_is(source, unroll - 1, "pragma"))
    return;
  Finding *finding = report(cx, SEVERITY_ERROR, span_range(source, macro->body),
                            "Clang takes a pragma in a macro only as _Pragma");
  Span count = {unroll + 1, macro->body.end};
  if (count.end > count.first + 1 ||
      (!span_is_empty(count) && token_kind(source, count.first) != TOK_NUMBER))
    return;
  fix_replace(cx->arena, add_safe_fix(cx, finding, STR("Write _Pragma")), finding->range,
              str_format(cx->arena, "_Pragma(\"unroll%s%.*s\")", span_is_empty(count) ? "" : " ",
                         STR_ARG(span_text(source, count))));
}
