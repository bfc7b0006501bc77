#include "engine/spellings.h"
#include "engine/types.h"

#define HALF "__half half __nv_half nv_half "
#define HALF2 "__half2 half2 __nv_half2 nv_half2 "
#define BFLOAT16 "__nv_bfloat16 nv_bfloat16 __hip_bfloat16 "
#define BFLOAT162 "__nv_bfloat162 nv_bfloat162 __hip_bfloat162 "

/* By the type that the first argument points to. */
static const struct {
  const char *types;
  Spelling spelling;
} OVERLOADS[] = {
    {HALF BFLOAT16, {STR_INIT("atomicAdd"), "hipls_atomic_add", "small_atomics"}},
    {HALF2 BFLOAT162, {STR_INIT("atomicAdd"), "hipls_atomic_add2", "small_atomics"}},
    {NULL, {STR_INIT("atomicCAS"), "hipls_atomic_cas", "small_atomics"}},
    {BFLOAT16 BFLOAT162, {STR_INIT("__ldg"), "hipls_load", "cache_hints"}},
};

/* An overload that the project defines for every build serves on AMD too. */
static bool has_own_overload(Context *cx, Str function, Str type) {
  SeenFactVec facts = facts_named(cx, function);
  VEC_EACH (const SeenFact, seen, &facts)
    if (!seen->fact->is_conditional && str_contains(seen->fact->parameters, type)) return true;
  return false;
}

static void check(Context *cx) {
  const Source *source = cx->source;
  for (size_t i = 0; i < COUNT_OF(OVERLOADS); i++) {
    const Spelling *spelling = &OVERLOADS[i].spelling;
    EACH_USE (use, source, spelling->name) {
      Call call = call_at(cx->arena, source, use);
      if (!call.arguments.len || is_member_access(source, use) || qualifier_of(source, use) ||
          is_claimed(cx, use) || is_declaration(cx, use))
        continue;
      Type type = type_of(cx, call.arguments.items[0]);
      bool matches = OVERLOADS[i].types ? type_is(type, OVERLOADS[i].types, 1)
                                        : type.pointers == 1 && str_is(type.name, "unsigned short");
      if (matches && !has_own_overload(cx, spelling->name, type.name))
        respell(cx, use, spelling,
                str_format(cx->arena, "does not take %.*s in HIP", STR_ARG(type.name)).ptr);
    }
  }
}

const Rule rule_missing_overload = {
    .code = "missing-overload",
    .summary = "HIP has this device function, but not for this type.",
    .explanation =
        "ROCm 6 has no `atomicAdd` for half, bfloat16 and their pairs, no 16-bit `atomicCAS`,\n"
        "and no `__ldg` for bfloat16. The atomics are made from a compare-and-swap on the\n"
        "32-bit word around the value. The rule reads the type off the declarations in sight;\n"
        "in a template, the preview finds the call instead.",
    .before = "#include <cuda_fp16.h>\n"
              "__global__ void add(__half *sums, const __half *values) {\n"
              "  atomicAdd(&sums[blockIdx.x], values[threadIdx.x]);\n"
              "}\n",
    .after = "  hipls_atomic_add(&sums[blockIdx.x], values[threadIdx.x]);\n",
    .check = check,
};
