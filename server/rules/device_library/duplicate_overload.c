#include "model/spelled_types.h"
#include "rules/conditionals/nvcc_macros.h"
#include "rules/device_library/preferred_overload.h"

#define FLOATS "float,double,"
#define WIDE "unsigned long,"
#define ATOMIC(name, types) {STR_INIT(name), types, 1}, {STR_INIT(name "_system"), types, 1}
#define SHUFFLE(name) {STR_INIT(name), FLOATS WIDE "long,unsigned,__half,half,__half2,half2"}

/* What HIP declares and some CUDA does not, by the type of the first parameter. */
static const struct {
  Str name;
  const char *types; /* separated by commas; NULL for a function without parameters */
  int pointers;
} HIP_HAS[] = {
    ATOMIC("atomicAdd", FLOATS WIDE),
    ATOMIC("atomicSub", FLOATS WIDE),
    ATOMIC("atomicExch", FLOATS WIDE),
    ATOMIC("atomicCAS", FLOATS WIDE),
    ATOMIC("atomicMin", FLOATS WIDE "long"),
    ATOMIC("atomicMax", FLOATS WIDE "long"),
    ATOMIC("atomicAnd", WIDE),
    ATOMIC("atomicOr", WIDE),
    ATOMIC("atomicXor", WIDE),
    {STR_INIT("safeAtomicAdd"), FLOATS, 1},
    {STR_INIT("unsafeAtomicAdd"), FLOATS, 1},
    SHUFFLE("__shfl"),
    SHUFFLE("__shfl_up"),
    SHUFFLE("__shfl_down"),
    SHUFFLE("__shfl_xor"),
    {STR_INIT("__lane_id")},
    {STR_INIT("__lanemask_lt")},
    {STR_INIT("__lanemask_gt")},
    {STR_INIT("__lanemask_eq")},
    {STR_INIT("__smid")},
};

static bool takes_first(RuleContext *cx, const Function *function, const char *types,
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
                            "HIP has this overload of %.*s itself, so the two clash",
                            STR_ARG(token_text(cx->source, function->name)));
  fix_prefer(cx, add_safe_fix(cx, finding, STR("Make this overload the preferred one")), function);
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  for (size_t i = 0; i < COUNT_OF(HIP_HAS); i++)
    EACH_USE (use, source, HIP_HAS[i].name) {
      const Function *function = source_function_of(source, use);
      if (function && function->name == use && function->scope == 0 && !qualifier_of(source, use) &&
          (function_flags(cx->file, function) & (FUNCTION_DEVICE | FUNCTION_TEMPLATE)) ==
              FUNCTION_DEVICE &&
          takes_first(cx, function, HIP_HAS[i].types, HIP_HAS[i].pointers))
        check_function(cx, function);
    }
}

const Rule rule_duplicate_overload = {
    .code = "duplicate-overload",
    .check = check,
};
