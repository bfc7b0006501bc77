#include "model/spelled_types.h"
#include "rules/context.h"

static bool targets_slow_atomics(const Options *options) {
  VEC_EACH (const Str, gpu, &options->gpus)
    if (gpu_of(*gpu)->traits & GPU_FLOAT_ADD_LOOPS) return true;
  return false;
}

static void check(RuleContext *cx) {
  if (!targets_slow_atomics(cx->options)) return;
  EACH_USE (use, cx->source, STR("atomicAdd")) {
    Call call = call_at(cx->arena, cx->source, use);
    if (call.arguments.len != 2 || !is_toolkit_use(cx, use) ||
        !type_is(type_of(cx->file, call.arguments.items[0]), "float double", 1))
      continue;
    report(cx, SEVERITY_HINT, token_range(cx->source, use),
           "On gfx90a and earlier, a floating-point atomicAdd compiles to a slow compare-and-swap "
           "loop. Unless the memory is fine-grained, such as managed or pinned memory, use "
           "unsafeAtomicAdd or compile with -munsafe-fp-atomics");
    return;
  }
}

const Rule rule_float_atomic = {
    .code = "float-atomic",
    .check = check,
};
