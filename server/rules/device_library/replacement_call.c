#include "rules/device_library/replacement_call.h"

static size_t placeholder_count(Str pattern) {
  return str_contains(pattern, STR("$1")) ? 2 : str_contains(pattern, STR("$0"));
}

Finding *replace_call(RuleContext *cx, TokenId use, const ReplacementCall *spelling,
                      const char *problem) {
  const Source *source = cx->source;
  Str pattern = str_from(spelling->replacement), name = pattern;
  name = str_cut(&name, '(');
  size_t count = placeholder_count(pattern);
  Range range = token_range(source, use);
  Call call = call_at(cx->arena, source, use);
  Finding *finding =
      report(cx, SEVERITY_ERROR, range, "%.*s %s; %s %.*s", STR_ARG(token_text(source, use)),
             problem, spelling->support ? "the port brings along" : "write it with", STR_ARG(name));
  finding->subject = token_text(source, use);
  claim(cx, use);
  if (count && call.arguments.len != count) return finding;

  Str title = str_concat(cx->arena, STR("Use "), name);
  Fix *fix = spelling->check ? add_review_fix(cx, finding, title, str_from(spelling->check))
                             : add_safe_fix(cx, finding, title);
  Range arguments[2];
  for (size_t i = 0; i < count; i++) arguments[i] = span_range(source, call.arguments.items[i]);
  if (count)
    fix_rewrite(cx->arena, fix, span_range(source, call_span(source, &call)), pattern, arguments,
                count);
  else
    fix_replace(cx->arena, fix, range, pattern);
  if (spelling->support)
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, str_from(spelling->support), range.start);
  return finding;
}

void replace_calls(RuleContext *cx, const ReplacementCall *spellings, size_t count) {
  const Source *source = cx->source;
  for (const ReplacementCall *spelling = spellings; spelling < spellings + count; spelling++)
    EACH_USE (use, source, spelling->name) {
      const Directive *directive = source_directive_of(source, use);
      bool is_called = call_open(source, use) != 0;
      if ((directive && !span_has(directive->body, use)) || is_member_access(source, use) ||
          (!is_called && spelling->name.ptr[0] != '_') || !is_toolkit_use(cx, use) ||
          is_declaration(cx->file, use) || mapping_is_exempt(cx->options->mappings, spelling->name))
        continue;
      replace_call(cx, use, spelling, "is not in HIP");
    }
}
