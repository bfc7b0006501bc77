#include "model/spelled_types.h"
#include "rules/context.h"

static bool targets_loop(const Options *options) {
  VEC_EACH (const Str, gpu, &options->gpus)
    if (str_starts_with(*gpu, STR("gfx90"))) return true;
  return false;
}

static void check(RuleContext *cx) {
  if (!targets_loop(cx->options)) return;
  EACH_USE (use, cx->source, STR("atomicAdd")) {
    Call call = call_at(cx->arena, cx->source, use);
    if (call.arguments.len != 2 || !is_toolkit_use(cx, use) ||
        !type_is(type_of(cx->file, call.arguments.items[0]), "float double", 1))
      continue;
    report(cx, SEVERITY_HINT, token_range(cx->source, use),
           "On gfx90a and earlier, a floating atomicAdd is a slow compare-and-swap loop unless the "
           "build has -munsafe-fp-atomics, which is wrong on fine-grained memory");
    return;
  }
}

const Rule rule_float_atomic = {
    .code = "float-atomic",
    .summary = "A floating-point `atomicAdd` is slow on gfx90a by default.",
    .explanation =
        "The hardware's instruction does not work on fine-grained memory, such as managed or\n"
        "pinned host memory, so the compiler uses a loop. Where the memory comes from\n"
        "`hipMalloc`, call `unsafeAtomicAdd` or build with `-munsafe-fp-atomics`. The first\n"
        "such call of a file gets this hint.",
    .before = "__global__ void add(float *sum, const float *values) { atomicAdd(sum, "
              "values[threadIdx.x]); }\n",
    .after = "#include <hip/hip_runtime.h>\n"
             "__global__ void add(float *sum, const float *values) { unsafeAtomicAdd(sum, "
             "values[threadIdx.x]); }\n",
    .after_is_manual = true,
    .check = check,
};
