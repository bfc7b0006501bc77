#include "rules/conditionals/nvcc_macros.h"

enum { WHOLE = 1000000 };

const GuardMacro GUARD_MACROS[] = {
    {STR_INIT("__CUDA_ARCH__"), GUARD_ARCH},
    {STR_INIT("__CUDACC__"), GUARD_COMPILER},
    {STR_INIT("__NVCC__"), GUARD_COMPILER},
    {STR_INIT("__CUDACC_EXTENDED_LAMBDA__"), GUARD_COMPILER},
    {STR_INIT("__CUDACC_RELAXED_CONSTEXPR__"), GUARD_COMPILER},
    {STR_INIT("__CUDACC_VER_MAJOR__"), GUARD_VERSION, false, WHOLE, 1000},
    {STR_INIT("__CUDACC_VER_MINOR__"), GUARD_VERSION, false, 1000, 10},
    {STR_INIT("__CUDACC_VER_BUILD__"), GUARD_VERSION, false, 10, 1},
    {STR_INIT("CUDART_VERSION"), GUARD_VERSION, true, WHOLE, 1},
    {STR_INIT("CUDA_VERSION"), GUARD_VERSION, true, WHOLE, 1},
    {STR_INIT("__CUDART_API_VERSION"), GUARD_VERSION, true, WHOLE, 1},
    {STR_INIT("CUBLAS_VER_MAJOR"), GUARD_VERSION, true, WHOLE, 1000},
    {STR_INIT("CUBLAS_VER_MINOR"), GUARD_VERSION, true, 1000, 10},
    {STR_INIT("CUBLAS_VERSION"), GUARD_VERSION, true, WHOLE, 1, 120600},
    {STR_INIT("CUB_VERSION"), GUARD_VERSION, true, WHOLE, 1, 200500},
    {STR_INIT("CUSPARSE_VER_MAJOR"), GUARD_VERSION, true, WHOLE, 1000},
    {STR_INIT("CUSPARSE_VER_MINOR"), GUARD_VERSION, true, 1000, 10},
    {STR_INIT("CUSPARSE_VERSION"), GUARD_VERSION, true, WHOLE, 1},
    {STR_INIT("CUBLAS_VER_PATCH"), GUARD_VERSION, true, WHOLE, 1, 4},
    {STR_INIT("CUSPARSE_VER_PATCH"), GUARD_VERSION, true, WHOLE, 1, 4},
    {STR_INIT("CUB_MAJOR_VERSION"), GUARD_VERSION, true, WHOLE, 1, 2},
    {STR_INIT("CUB_MINOR_VERSION"), GUARD_VERSION, true, WHOLE, 1, 5},
    {STR_INIT("CUFFT_VERSION"), GUARD_VERSION, true, WHOLE, 1, 11300},
    {STR_INIT("CUFFT_VER_MAJOR"), GUARD_VERSION, true, WHOLE, 1, 11},
    {STR_INIT("CUFFT_VER_MINOR"), GUARD_VERSION, true, WHOLE, 1, 3},
    {STR_INIT("CURAND_VERSION"), GUARD_VERSION, true, WHOLE, 1, 10307},
    {STR_INIT("CURAND_VER_MAJOR"), GUARD_VERSION, true, WHOLE, 1, 10},
    {STR_INIT("CURAND_VER_MINOR"), GUARD_VERSION, true, WHOLE, 1, 3},
    {STR_INIT("CURAND_VER_PATCH"), GUARD_VERSION, true, WHOLE, 1, 7},
    {STR_INIT("CUSOLVER_VERSION"), GUARD_VERSION, true, WHOLE, 1, 11701},
    {STR_INIT("CUSOLVER_VER_MAJOR"), GUARD_VERSION, true, WHOLE, 1, 11},
    {STR_INIT("CUSOLVER_VER_MINOR"), GUARD_VERSION, true, WHOLE, 1, 7},
    {STR_INIT("CUSOLVER_VER_PATCH"), GUARD_VERSION, true, WHOLE, 1, 1},
};
const size_t GUARD_MACRO_COUNT = COUNT_OF(GUARD_MACROS);

static const GuardMacro *listed(Str name) {
  for (size_t i = 0; i < COUNT_OF(GUARD_MACROS); i++)
    if (str_eq(name, GUARD_MACROS[i].name)) return &GUARD_MACROS[i];
  return NULL;
}

const GuardMacro *guard_macro(RuleContext *cx, Str name) {
  const GuardMacro *macro = listed(name);
  if (!macro || options_define(cx->options, name, NULL) ||
      mapping_is_exempt(cx->options->mappings, name))
    return NULL;
  VisibleVec declarations = lookup_declared(cx->file, name);
  VEC_EACH (const Visible, seen, &declarations)
    if (!seen->is_conditional) return NULL;
  return macro;
}

/* The guard macro for which a macro of the project's is another name; else NULL. */
static const GuardMacro *guard_alias(RuleContext *cx, Str name) {
  VisibleVec declarations = lookup_declared(cx->file, name);
  VEC_EACH (const Visible, seen, &declarations) {
    Str body = seen->declared->value;
    if (seen->declared->declares != DECLARES_MACRO || seen->declared->parameters.len) continue;
    if (str_starts_with(body, STR("(")) && str_ends_with(body, STR(")")))
      body = str_slice(body, 1, body.len - 1);
    if (str_is(body, "HIPLS_CUDA_ARCH")) return listed(STR("__CUDA_ARCH__"));
    if (str_is(body, "HIPLS_CUDA_VERSION")) return listed(STR("CUDART_VERSION"));
    const GuardMacro *macro = guard_macro(cx, body);
    if (macro && macro->kind != GUARD_COMPILER) return macro;
  }
  return NULL;
}

static bool is_defined_in(const GuardMacro *macro, Model model, Pass pass) {
  if (macro->kind == GUARD_ARCH) return model.arch && pass == PASS_DEVICE;
  if (pass == PASS_PLAIN && !macro->is_from_header) return false;
  return macro->kind == GUARD_VERSION ? model.version != 0 : model.has_compiler;
}

static int value_in(const GuardMacro *macro, Model model, Pass pass) {
  if (!is_defined_in(macro, model, pass)) return 0;
  if (macro->own_version) return macro->own_version;
  if (macro->kind == GUARD_VERSION) return model.version % macro->modulus / macro->divisor;
  return macro->kind == GUARD_ARCH ? model.arch : 1;
}

static Value build_defines(void *self, Str name) {
  const Build *build = self;
  const GuardMacro *macro = guard_macro(build->cx, name);
  if (macro)
    return value_known(!build->is_unported && is_defined_in(macro, build->model, build->pass));
  if (build->is_unported && str_is(name, "__HIP_DEVICE_COMPILE__"))
    return value_known(build->pass == PASS_DEVICE);
  if (str_is(name, "__CUDA__")) return value_known(0);
  return options_define(build->cx->options, name, NULL) ? value_known(1) : (Value){0};
}

static Value build_value(void *self, const Source *source, TokenId name) {
  const Build *build = self;
  const GuardMacro *macro = guard_macro(build->cx, token_text(source, name));
  if (macro)
    return value_known(build->is_unported ? 0 : value_in(macro, build->model, build->pass));
  macro = guard_alias(build->cx, token_text(source, name));
  if (!macro) return constant_value(build->cx->file, (Span){name, name + 1});
  /* The alias has a finding of its own, whose fix gives it the model's value. */
  Model model = build->is_unported ? (Model){MODEL_ARCH, MODEL_VERSION, true} : build->model;
  return value_known(value_in(macro, model, build->pass));
}

World build_world(Build *build) { return (World){build, build_value, build_defines}; }

unsigned guard_kinds_in(RuleContext *cx, Span span) {
  unsigned kinds = 0;
  for (TokenId id = span.first; id < span.end; id++) {
    if (!token_is_identifier(cx->source, id) || token_is(cx->source, id, "defined")) continue;
    const GuardMacro *macro = guard_macro(cx, token_text(cx->source, id));
    if (!macro) macro = guard_alias(cx, token_text(cx->source, id));
    if (macro) kinds |= macro->kind;
  }
  return kinds;
}

static bool is_taken_by(RuleContext *cx, uint32_t branch, int arch) {
  const Source *source = cx->source;
  Build build = {cx, {arch, MODEL_VERSION, true}, PASS_DEVICE};
  World world = build_world(&build);
  for (; branch; branch = source->branches.items[branch].parent) {
    const Branch *first = &source->branches.items[source->branches.items[branch].first_branch];
    if (guard_kinds_in(cx, source->directives.items[first->directive].operands) &&
        value_is_false(evaluate_branch_taken(source, branch, &world)))
      return false;
  }
  return true;
}

bool is_for_old_cuda(RuleContext *cx, uint32_t branch) {
  return !is_taken_by(cx, branch, MODEL_ARCH) && !is_taken_by(cx, branch, NEWEST_ARCH);
}
