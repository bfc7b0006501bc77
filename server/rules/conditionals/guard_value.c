#include "model/directive_queries.h"
#include "rules/conditionals/rewrite_condition.h"
#include "rules/rename_fix.h"

/* `driverVersion < CUDART_VERSION`: the other operand comes from HIP, so it is on HIP's scale. */
static bool is_compared_with_run_time_value(RuleContext *cx, TokenId use) {
  const Source *source = cx->source;
  int before = binary_precedence(token_kind(source, use - 1));
  int after = binary_precedence(token_kind(source, use + 1));
  int equality = binary_precedence(TOK_EQ), order = binary_precedence(TOK_LT);
  if (before > order || after > order || (before < equality && after < equality)) return false;
  Span other =
      before >= equality ? operand_before(source, use - 1) : operand_after(source, use + 1);
  return !constant_value(cx->file, other).is_known && !is_all_capitals(span_text(source, other)) &&
         !token_in_directive(source, use);
}

static void check_use(RuleContext *cx, TokenId use, const GuardMacro *macro) {
  const Source *source = cx->source;
  const Directive *directive = source_directive_of(source, use);
  if (directive && !(directive->kind == DIRECTIVE_DEFINE && span_has(directive->body, use))) return;
  if (is_operand_of_defined(source, use)) return;
  Range range = token_range(source, use);
  Finding *finding =
      report(cx, directive ? SEVERITY_WARNING : SEVERITY_ERROR, range,
             "%s is undefined in HIP%s. Replace it with a value that HIP builds have",
             macro->name.ptr, directive ? ", so an #if that uses this macro reads 0 here" : "");
  finding->subject = macro->name;
  if (str_in(macro->name, "CUDART_VERSION CUDA_VERSION") &&
      is_compared_with_run_time_value(cx, use)) {
    Fix *fix = add_review_fix(
        cx, finding, STR("Replace with HIP_VERSION"),
        STR("HIP_VERSION is major * 10000000 + minor * 100000; check this comparison"));
    fix_replace(cx->arena, fix, range, STR("HIP_VERSION"));
    return;
  }
  fix_substitute_value(cx, add_safe_fix(cx, finding, STR("Use a fixed value on AMD")), use, macro);
}

static void check(RuleContext *cx) {
  for (size_t i = 0; i < GUARD_MACRO_COUNT; i++) {
    const GuardMacro *macro = &GUARD_MACROS[i];
    EACH_USE (use, cx->source, macro->name) {
      if (macro->kind != GUARD_COMPILER && is_toolkit_use(cx, use) && guard_macro(cx, macro->name))
        check_use(cx, use, macro);
      claim(cx, use);
    }
  }
}

const Rule rule_guard_value = {
    .code = "guard-value",
    .check = check,
};
