#include "rules/conditionals/clang_branch.h"

static TokenId find_word(const Source *source, Span span, const char *words) {
  for (TokenId id = span.first; id < span.end; id++)
    if (str_in(token_text(source, id), words)) return id;
  return 0;
}

static Str text_of(const Source *source, uint32_t branch) {
  return str_range(source->text, source->branches.items[branch].range);
}

static bool has_device_code(const Source *source, uint32_t branch) {
  const char *words = "__device__ __global__ __shared__ __constant__";
  return find_word(source, branch_code(source, branch), words) ||
         find_word(source, branch_directives(source, branch), words);
}

/* Such a branch is chosen for the compiler's dialect or name, and not for the GPU. */
static bool is_about_compiler(const Source *source, uint32_t branch) {
  const char *signs[] = {"pragma", "__attribute__", "__builtin_", "__has_", "clang", "nvcc"};
  Span spans[] = {branch_code(source, branch), branch_directives(source, branch)};
  for (size_t i = 0; i < COUNT_OF(spans); i++)
    for (TokenId id = spans[i].first; id < spans[i].end; id++)
      for (size_t j = 0; j < COUNT_OF(signs); j++)
        if (str_contains_ignoring_case(token_text(source, id), signs[j])) return true;
  return false;
}

static Value gcc_defines(void *self, Str name) {
  (void)self;
  if (str_in(name, "__clang__ __INTEL_COMPILER _MSC_VER")) return value_known(0);
  return str_is(name, "__GNUC__") ? value_known(1) : (Value){0};
}

static Value gcc_value(void *self, const Source *source, TokenId name) {
  Str text = token_text(source, name);
  return str_is(text, "__GNUC__") ? (Value){0} : gcc_defines(self, text);
}

/* nvcc, which has GCC behind it, passes it by, and it was not written for Clang's CUDA mode. */
static bool is_for_host_clang(const Chain *chain, const ChainBranch *branch) {
  const Source *source = chain->cx->source;
  Span condition = branch->directive->operands;
  return !guard_kinds_in(chain->cx, condition) && !find_word(source, condition, "__CUDA__") &&
         value_is_false(
             evaluate_branch(source, branch->branch, &(World){NULL, gcc_value, gcc_defines})) &&
         !has_device_code(source, branch->branch);
}

TokenId pass_over_clang_branches(const Chain *chain, uint32_t wanted, Fix *fix) {
  const Source *source = chain->cx->source;
  const ChainBranch *ours = NULL;
  for (size_t i = 0; i < chain->count && !ours; i++)
    if (wanted >> i & 1 &&
        find_word(source, chain->branches[i].directive->operands, "__CUDACC__ __CUDA_ARCH__"))
      ours = &chain->branches[i];
  TokenId first = 0;
  for (const ChainBranch *branch = chain->branches; ours && branch < ours; branch++) {
    Span condition = branch->directive->operands;
    TokenId clang = find_word(source, condition, "__clang__");
    if (!clang || !is_for_host_clang(chain, branch) ||
        str_eq(text_of(source, branch->branch), text_of(source, ours->branch)))
      continue;
    if (!has_device_code(source, ours->branch) &&
        (is_about_compiler(source, branch->branch) || is_about_compiler(source, ours->branch)))
      continue;
    fix_wrap_test(chain->cx->arena, fix, source, condition,
                  find_word(source, condition, "||") ? STR("($0) && !defined(__HIPCC__)")
                                                     : STR("$0 && !defined(__HIPCC__)"));
    if (!first) first = clang;
  }
  return first;
}
