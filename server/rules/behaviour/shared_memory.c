#include "rules/flow/values.h"

#include <limits.h>

enum { KIB = 1024 };

static int64_t smallest_limit(const Options *options) {
  unsigned smallest = UINT_MAX;
  VEC_EACH (const Str, gpu, &options->gpus)
    if (gpu_of(*gpu)->shared_kib < smallest) smallest = gpu_of(*gpu)->shared_kib;
  return (int64_t)smallest * KIB;
}

static void report_size(RuleContext *cx, Span size, int64_t bytes) {
  report(cx, SEVERITY_WARNING, span_range(cx->source, size),
         "This asks for %lld KiB of shared memory, but a block has at most %lld KiB on the target "
         "GPU, so the launch fails. Use smaller tiles",
         (long long)(bytes + KIB - 1) / KIB, (long long)smallest_limit(cx->options) / KIB);
}

static void check_opt_in(RuleContext *cx, TokenId attribute) {
  const Source *source = cx->source;
  TokenId open = source->tokens[attribute].parent;
  if (!is_followed_by(source, attribute, TOK_COMMA) || token_kind(source, open) != TOK_LPAREN ||
      !token_partner(source, open))
    return;
  Span size = {attribute + 2, token_partner(source, open)};
  Value bytes = flow_number(flow_span(flow_start(cx, attribute, REACH_HEADERS), size));
  if (!bytes.is_known)
    report(cx, SEVERITY_HINT, span_range(source, size),
           "A block has at most %lld KiB of shared memory on the target GPU, and this attribute "
           "cannot raise the limit. Check that this size fits",
           (long long)smallest_limit(cx->options) / KIB);
  else if (bytes.number > smallest_limit(cx->options))
    report_size(cx, size, bytes.number);
}

static void check(RuleContext *cx) {
  static const Str OPT_INS[] = {STR_INIT("cudaFuncAttributeMaxDynamicSharedMemorySize"),
                                STR_INIT("hipFuncAttributeMaxDynamicSharedMemorySize"),
                                STR_INIT("CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES")};
  const Source *source = cx->source;
  for (size_t i = 0; i < COUNT_OF(OPT_INS); i++)
    EACH_USE (use, source, OPT_INS[i]) check_opt_in(cx, use);
  VEC_EACH (const Launch, launch, &source->launches) {
    SpanVec configuration =
        split_at_commas(cx->arena, source, (Span){launch->opener.end, launch->closer.first});
    if (configuration.len < 3) continue;
    Value bytes = constant_value(cx->file, configuration.items[2]);
    if (bytes.is_known && bytes.number > smallest_limit(cx->options))
      report_size(cx, configuration.items[2], bytes.number);
  }
}

const Rule rule_shared_memory = {
    .code = "shared-memory",
    .check = check,
};
