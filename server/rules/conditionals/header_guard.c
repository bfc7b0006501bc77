#include "model/directive_queries.h"
#include "rules/context.h"

static const struct {
  Str cuda;
  const char *hip;
} GUARDS[] = {
    {STR_INIT("__CUDA_RUNTIME_H__"), "HIP_INCLUDE_HIP_HIP_RUNTIME_H"},
    {STR_INIT("__CUDA_RUNTIME_API_H__"), "HIP_INCLUDE_HIP_HIP_RUNTIME_API_H"},
    {STR_INIT("__DRIVER_TYPES_H__"), "HIP_INCLUDE_HIP_HIP_RUNTIME_API_H"},
    {STR_INIT("__cuda_cuda_h__"), "HIP_INCLUDE_HIP_HIP_RUNTIME_API_H"},
    {STR_INIT("__VECTOR_TYPES_H__"), "HIP_INCLUDE_HIP_HIP_VECTOR_TYPES_H"},
    {STR_INIT("__VECTOR_FUNCTIONS_H__"), "HIP_INCLUDE_HIP_HIP_VECTOR_TYPES_H"},
    {STR_INIT("__CUDA_FP16_H__"), "HIP_INCLUDE_HIP_HIP_FP16_H"},
    {STR_INIT("__CUDA_FP16_TYPES_EXIST__"), "HIP_INCLUDE_HIP_HIP_FP16_H"},
    {STR_INIT("__CUDA_BF16_H__"), "HIP_INCLUDE_HIP_HIP_BF16_H"},
    {STR_INIT("__CUDA_BF16_TYPES_EXIST__"), "HIP_INCLUDE_HIP_HIP_BF16_H"},
    {STR_INIT("__CUDA_FP8_H__"), "HIP_INCLUDE_HIP_HIP_FP8_H"},
    {STR_INIT("__CUDA_FP8_TYPES_EXIST__"), "HIP_INCLUDE_HIP_HIP_FP8_H"},
    {STR_INIT("CU_COMPLEX_H_"), "HIP_INCLUDE_HIP_HIP_COMPLEX_H"},
    {STR_INIT("_COOPERATIVE_GROUPS_H_"), "HIP_INCLUDE_HIP_HIP_COOPERATIVE_GROUP_H"},
    {STR_INIT("CUBLAS_API_H_"), "HIPBLAS_H"},
    {STR_INIT("CUBLAS_V2_H_"), "HIPBLAS_H"},
    {STR_INIT("CUBLASAPI"), "HIPBLAS_H"},
    {STR_INIT("_CUFFT_H_"), "HIPFFT_H_"},
    {STR_INIT("CUFFTAPI"), "HIPFFT_H_"},
    {STR_INIT("CURAND_H_"), "HIPRAND_H_"},
    {STR_INIT("CURANDAPI"), "HIPRAND_H_"},
    {STR_INIT("CURAND_KERNEL_H_"), "HIPRAND_KERNEL_H_"},
    {STR_INIT("CUSPARSE_H_"), "HIPSPARSE_H"},
    {STR_INIT("CUSPARSEAPI"), "HIPSPARSE_H"},
    {STR_INIT("CUSOLVER_COMMON_H_"), "HIPSOLVER_H"},
    {STR_INIT("CUSOLVERDN_H_"), "HIPSOLVER_H"},
};

static bool tests_too(const Source *source, const Directive *directive, const char *guard) {
  for (TokenId id = directive->operands.first; id < directive->operands.end; id++)
    if (token_is(source, id, guard)) return true;
  return false;
}

static void add_test(RuleContext *cx, Fix *fix, TokenId use, const char *guard) {
  const Source *source = cx->source;
  const Directive *directive = source_directive_of(source, use);
  Span test = {use, use + 1};
  if (!is_ifdef(source, directive))
    test = token_kind(source, use - 1) == TOK_LPAREN ? (Span){use - 2, token_skip(source, use - 1)}
                                                     : (Span){use - 1, use + 1};
  bool is_whole = test.first == directive->operands.first && test.end == directive->operands.end;
  const char *form = str_ends_with(token_text(source, directive->keyword), STR("ndef"))
                         ? "$0 && !defined(%s)"
                     : is_whole ? "$0 || defined(%s)"
                                : "($0 || defined(%s))";
  fix_wrap_test(cx->arena, fix, source, test, str_format(cx->arena, form, guard));
}

static bool is_tested(const Source *source, const Directive *directive, TokenId use) {
  if (!directive || directive->kind < DIRECTIVE_IF) return false;
  return is_ifdef(source, directive) ? use == directive->operands.first
                                     : is_operand_of_defined(source, use);
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  for (size_t i = 0; source->branches.len > 1 && i < COUNT_OF(GUARDS); i++) {
    /* `#ifndef X` above `#define X`: the file stands in for the header. */
    if (directive_on(source, DIRECTIVE_DEFINE, GUARDS[i].cuda)) continue;
    EACH_USE (use, source, GUARDS[i].cuda) {
      const Directive *directive = source_directive_of(source, use);
      if (!is_tested(source, directive, use)) continue;
      claim(cx, use);
      if (tests_too(source, directive, GUARDS[i].hip)) continue;
      Finding *finding =
          report(cx, SEVERITY_WARNING, token_range(source, use),
                 "%s comes from a CUDA header, so on AMD this test finds that header missing",
                 GUARDS[i].cuda.ptr);
      Fix *fix = add_safe_fix(cx, finding, str_format(cx->arena, "Also test %s", GUARDS[i].hip));
      add_test(cx, fix, use, GUARDS[i].hip);
    }
  }
}

const Rule rule_header_guard = {
    .code = "header-guard",
    .check = check,
};
