#include "mappings/lists/hip_overloads.h"
#include "model/spelled_types.h"
#include "rules/conditionals/nvcc_macros.h"
#include "rules/device_library/preferred_overload.h"

static bool has_first_parameter(RuleContext *cx, const Function *function, const char *types,
                                int pointers) {
  const Source *source = cx->source;
  Span inside = span_inside(source, function->parameters);
  if (span_is_empty(inside) || str_is(span_text(source, inside), "void")) return !types;
  Type type = parameter_type(cx->file, split_at_commas(cx->arena, source, inside).items[0]);
  for (Str rest = str_from(types); rest.len && type.pointers == pointers;)
    if (str_eq(str_cut(&rest, ','), type.name)) return true;
  return false;
}

static void check_function(RuleContext *cx, const Function *function) {
  if (is_preferred(cx->source, function) ||
      is_for_old_cuda(cx, source_branch_at(cx->source, cx->source->tokens[function->name].start)))
    return;
  Finding *finding = report(cx, SEVERITY_ERROR, token_range(cx->source, function->name),
                            "HIP already defines this overload of %.*s, so the two conflict. Mark "
                            "yours as preferred, or delete it",
                            STR_ARG(token_text(cx->source, function->name)));
  fix_prefer(cx, add_safe_fix(cx, finding, STR("Make this overload the preferred one")), function);
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  for (size_t i = 0; i < COUNT_OF(HIP_OVERLOADS); i++)
    EACH_USE (use, source, HIP_OVERLOADS[i].name) {
      const Function *function = source_function_of(source, use);
      if (function && function->name == use && function->scope == 0 && !qualifier_of(source, use) &&
          (function_flags(cx->file, function) & (FUNCTION_DEVICE | FUNCTION_TEMPLATE)) ==
              FUNCTION_DEVICE &&
          has_first_parameter(cx, function, HIP_OVERLOADS[i].types, (int)HIP_OVERLOADS[i].pointers))
        check_function(cx, function);
    }
}

const Rule rule_duplicate_overload = {
    .code = "duplicate-overload",
    .check = check,
};
