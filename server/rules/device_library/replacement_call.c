#include "rules/device_library/replacement_call.h"

static size_t placeholder_count(Str pattern) {
  return str_contains(pattern, STR("$1")) ? 2 : str_contains(pattern, STR("$0"));
}

Finding *replace_call(RuleContext *cx, TokenId use, ReplacementCall replacement,
                      const char *problem) {
  assert(replacement.pattern);
  const Source *source = cx->source;
  Str pattern = str_from(replacement.pattern), name = pattern;
  name = str_cut(&name, '(');
  size_t count = placeholder_count(pattern);
  Range range = token_range(source, use);
  Call call = call_at(cx->arena, source, use);
  Finding *finding =
      report(cx, SEVERITY_ERROR, range, "%.*s %s. Use %.*s%s", STR_ARG(token_text(source, use)),
             problem, STR_ARG(name), replacement.support ? ", which the fix adds" : " instead");
  finding->subject = token_text(source, use);
  claim(cx, use);
  if (count && call.arguments.len != count) return finding;

  Str title = str_concat(cx->arena, STR("Use "), name);
  Fix *fix = replacement.check ? add_review_fix(cx, finding, title, str_from(replacement.check))
                               : add_safe_fix(cx, finding, title);
  Range arguments[2];
  for (size_t i = 0; i < count; i++) arguments[i] = span_range(source, call.arguments.items[i]);
  if (count)
    fix_rewrite(cx->arena, fix, span_range(source, call_span(source, &call)), pattern, arguments,
                count);
  else
    fix_replace(cx->arena, fix, range, pattern);
  if (replacement.support)
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, str_from(replacement.support), range.start);
  return finding;
}
