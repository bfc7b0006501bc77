/* A macro right after a string literal. */
#include "rules/language/strict_clang/checks.h"

/* `"%"PRIu64`: GCC sees that the suffix is a macro. */
void check_suffix(RuleContext *cx, TokenId literal) {
  const Source *source = cx->source;
  if (token_kind(source, literal + 1) != TOK_NAME ||
      source->tokens[literal + 1].start != source->tokens[literal].end)
    return;
  Str suffix = token_text(source, literal + 1);
  bool is_macro = macro_named(cx->file, suffix) || str_starts_with(suffix, STR("PRI")) ||
                  is_macro_parameter(source, source_directive_of(source, literal), literal + 1);
  if (!is_macro && !is_upper(suffix.ptr[0]) && !str_starts_with(suffix, STR("__"))) return;
  Finding *finding = report(cx, SEVERITY_ERROR, token_range(source, literal + 1),
                            "Clang takes %.*s for a suffix of the string", STR_ARG(suffix));
  fix_insert(cx->arena, add_safe_fix(cx, finding, STR("Put a space before it")),
             finding->range.start, STR(" "));
}
