#include "mappings/lists/math_intrinsics.h"
#include "rules/device_library/replacement_call.h"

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

/* A float holds every half, and rounding twice in one direction is as good as once. */
static Str conversion_through_float(Arena *arena, Str name) {
  if (name.len < 12 || !str_contains(name, STR("half"))) return STR("");
  Str rest = str_slice(name, 2, name.len - 3), rounding = str_skip(name, name.len - 3);
  Str from = str_cut(&rest, '2'), to = rest;
  if (str_is(from, "half") && str_in(to, "int uint ll ull") && str_in(rounding, "_rn _rd _ru"))
    return str_format(arena, "__float2%.*s%.*s(__half2float($0))", STR_ARG(to), STR_ARG(rounding));
  if (str_is(to, "half") && str_in(from, "int uint ll ull") && str_in(rounding, "_rz _rd _ru"))
    return str_format(arena, "__float2half%.*s(__%.*s2float%.*s($0))", STR_ARG(rounding),
                      STR_ARG(from), STR_ARG(rounding));
  return STR("");
}

/* The float intrinsics exist only on the device. In host code, api-behaviour warns instead. */
static void check_half_conversion(RuleContext *cx, const Symbol *symbol) {
  Str pattern = conversion_through_float(cx->arena, symbol->name);
  for (TokenId use = pattern.len ? symbol->first_use : 0; use; use = cx->source->tokens[use].link) {
    Call call = call_at(cx->arena, cx->source, use);
    if (call.arguments.len != 1 || !runs_only_on_device(flags_around(cx->file, use)) ||
        !is_toolkit_use(cx, use))
      continue;
    replace_call(cx, use, (ReplacementCall){pattern.ptr}, "ignores its rounding mode in HIP")
        ->severity = SEVERITY_WARNING;
  }
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  VEC_EACH (const Symbol, symbol, &source->symbols) {
    Str name = symbol->name;
    if (name.len < 6 || !str_starts_with(name, STR("__"))) continue;
    check_half_conversion(cx, symbol);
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
