#include "mappings/lists/math_intrinsics.h"
#include "rules/corrections.h"
#include "rules/device_library/integer_power.h"

/* `name` is without its two underscores. NULL if no row has it. */
static const MathIntrinsicsRow *find_intrinsic(Str name) {
  if (name.ptr[name.len - 1] == '_') return NULL; /* __device__ and the like */
  for (size_t i = 0; i < COUNT_OF(MATH_INTRINSICS); i++)
    for (Str endings = str_from(MATH_INTRINSICS[i].endings); endings.len;) {
      Str ending = str_cut(&endings, ' ');
      if (str_ends_with(name, ending) &&
          str_in(str_slice(name, 0, name.len - ending.len), MATH_INTRINSICS[i].stems))
        return &MATH_INTRINSICS[i];
    }
  return NULL;
}

static void report_use(RuleContext *cx, TokenId use, const MathIntrinsicsRow *row) {
  Range range = token_range(cx->source, use);
  Str name = token_text(cx->source, use);
  Str ported = str_concat(cx->arena, STR("hipls_"), str_skip(name, 2));
  Finding *finding =
      row->difference
          ? report(cx, SEVERITY_WARNING, range, "HIP's %.*s %s. Use %s, which the fix adds",
                   STR_ARG(name), row->difference, ported.ptr)
          : report(cx, SEVERITY_ERROR, range, "HIP has no %.*s. Use %s, which the fix adds",
                   STR_ARG(name), ported.ptr);
  finding->subject = name;
  Str title = str_concat(cx->arena, STR("Use "), ported);
  Fix *fix = row->check ? add_review_fix(cx, finding, title, str_from(row->check))
                        : add_safe_fix(cx, finding, title);
  fix_replace(cx->arena, fix, range, ported);
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, str_from(row->support), range.start);
  claim(cx, use);
}

static bool is_tested(const Source *source, TokenId use) {
  const Directive *directive = source_directive_of(source, use);
  return directive && directive->kind != DIRECTIVE_DEFINE;
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  check_corrections(cx);
  check_integer_power(cx);
  VEC_EACH (const Symbol, symbol, &source->symbols) {
    Str name = symbol->name;
    if (name.len < 6 || !str_starts_with(name, STR("__"))) continue;
    if (str_find_char(STR("vdfcn"), name.ptr[2]) == STR_NPOS) continue;
    const MathIntrinsicsRow *row = find_intrinsic(str_skip(name, 2));
    for (TokenId use = row ? symbol->first_use : 0; use; use = source->tokens[use].link)
      if (!is_tested(source, use) && is_toolkit_use(cx, use)) report_use(cx, use, row);
  }
}

const Rule rule_math_intrinsic = {
    .code = "math-intrinsic",
    .check = check,
};
