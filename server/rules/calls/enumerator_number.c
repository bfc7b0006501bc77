#include "model/spelled_types.h"
#include "rules/context.h"

/* In the order of CUDA's values, which start at 0. */
static const struct {
  Str types[2];
  const char *names[3];
} RENUMBERED[] = {
    {{STR_INIT("cublasOperation_t"), STR_INIT("hipblasOperation_t")},
     {"HIPBLAS_OP_N", "HIPBLAS_OP_T", "HIPBLAS_OP_C"}},
    {{STR_INIT("cublasFillMode_t"), STR_INIT("hipblasFillMode_t")},
     {"HIPBLAS_FILL_MODE_LOWER", "HIPBLAS_FILL_MODE_UPPER", "HIPBLAS_FILL_MODE_FULL"}},
    {{STR_INIT("cublasDiagType_t"), STR_INIT("hipblasDiagType_t")},
     {"HIPBLAS_DIAG_NON_UNIT", "HIPBLAS_DIAG_UNIT"}},
    {{STR_INIT("cublasSideMode_t"), STR_INIT("hipblasSideMode_t")},
     {"HIPBLAS_SIDE_LEFT", "HIPBLAS_SIDE_RIGHT"}},
};

static void check_use(RuleContext *cx, TokenId type, const char *const *names) {
  Cast cast = cast_to(cx->source, type);
  if (span_is_empty(cast.whole)) return;
  Value value = constant_value(cx->file, cast.operand);
  if (!value.is_known && !type_rank(type_of(cx->file, cast.operand))) return;
  /* Code that was written for HIP may well hold hipBLAS's own numbers in an integer. */
  if (looks_like_hip(token_text(cx->source, type)) &&
      (value.is_known ? value.number > 2 : !type_is(type_of(cx->file, cast.operand), "bool", 0)))
    return;
  Finding *finding = report(cx, SEVERITY_WARNING, span_range(cx->source, cast.whole),
                            "These values have different numbers in hipBLAS than in cuBLAS, where "
                            "0 is %s. Write the value's name",
                            names[0]);
  if (!value.is_known || value.number < 0 || value.number > 2 || !names[value.number]) return;
  Str name = str_from(names[value.number]);
  fix_replace(cx->arena, add_safe_fix(cx, finding, str_concat(cx->arena, STR("Write "), name)),
              finding->range, name);
  claim_span(cx, cast.whole);
}

static void check(RuleContext *cx) {
  for (size_t i = 0; i < COUNT_OF(RENUMBERED); i++)
    for (size_t j = 0; j < COUNT_OF(RENUMBERED[i].types); j++)
      EACH_USE (use, cx->source, RENUMBERED[i].types[j])
        if (is_toolkit_use(cx, use)) check_use(cx, use, RENUMBERED[i].names);
}

const Rule rule_enumerator_number = {
    .code = "enumerator-number",
    .check = check,
};
