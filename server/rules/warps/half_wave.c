#include "rules/context.h"

/* The threads of `32` or `dim3(8, 4)`. */
static Value block_threads(RuleContext *cx, Span block) {
  if (!token_is(cx->source, block.first, "dim3")) return constant_value(cx->file, block);
  Call call = call_at(cx->arena, cx->source, block.first);
  Value threads = {call.arguments.len > 0, 1};
  VEC_EACH (const Span, extent, &call.arguments) {
    Value value = constant_value(cx->file, *extent);
    if (!value.is_known || value.number < 1 || value.number > 32 || threads.number > 32)
      return (Value){0};
    threads.number *= value.number;
  }
  return threads;
}

static void check(RuleContext *cx) {
  if (!options_target_lanes(cx->options, 64)) return;
  VEC_EACH (const Launch, launch, &cx->source->launches) {
    SpanVec sizes =
        split_at_commas(cx->arena, cx->source, (Span){launch->opener.end, launch->closer.first});
    if (sizes.len < 2 || span_is_empty(sizes.items[1])) continue;
    Value threads = block_threads(cx, sizes.items[1]),
          blocks = constant_value(cx->file, sizes.items[0]);
    if (threads.is_known && threads.number == 32 && !(blocks.is_known && blocks.number == 1))
      report(cx, SEVERITY_HINT, span_range(cx->source, sizes.items[1]),
             "Blocks of 32 threads leave half of each 64-lane wavefront idle. If the kernel allows "
             "it, launch a multiple of 64 threads");
  }
}

const Rule rule_half_wave = {
    .code = "half-wave",
    .check = check,
};
