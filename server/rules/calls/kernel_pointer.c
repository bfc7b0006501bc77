#include "mappings/lists/kernel_parameters.h"
#include "model/spelled_types.h"
#include "rules/context.h"

static bool is_plain_pointer(RuleContext *cx, Span argument) {
  const Source *source = cx->source;
  TokenId last = span_last(argument);
  Type type = token_kind(source, argument.first) == TOK_LPAREN
                  ? written_type(source, span_inside(source, argument.first))
                  : (Type){0};
  if (!type.pointers) type = type_of(cx->file, argument);
  return type_is(type, "void", 1) || type_is(type, "cudaFunction_t CUfunction hipFunction_t", 0) ||
         (token_is(source, last, "func") && is_member_access(source, last));
}

static void check_call(RuleContext *cx, TokenId use, size_t position) {
  const Source *source = cx->source;
  Call call = call_at(cx->arena, source, use);
  bool is_old_launch = token_is(source, use, "hipLaunchKernel") && is_claimed(cx, use);
  if (call.arguments.len <= position || is_old_launch || is_own_name(cx->file, use) ||
      is_declaration(cx->file, use))
    return;
  /* The commas of `kernel<a, b>` may have passed for those between arguments. */
  Span kernel = call.arguments.items[position];
  for (TokenId at = kernel.first; at < kernel.end; at = token_skip(source, at)) {
    TokenId after_template = template_skip(source, at);
    if (after_template > kernel.end) kernel.end = after_template;
  }
  if (span_is_empty(kernel) || is_plain_pointer(cx, kernel)) return;
  Range range = span_range(source, kernel);
  Finding *finding =
      report(cx, SEVERITY_ERROR, range, "HIP takes a kernel here only as const void *. Cast it");
  fix_wrap(cx->arena, add_safe_fix(cx, finding, STR("Cast the kernel")), range,
           STR("(const void *)($0)"));
}

static void check(RuleContext *cx) {
  if (!is_gpu_code(cx)) return;
  for (size_t i = 0; i < COUNT_OF(KERNEL_PARAMETERS); i++)
    EACH_USE (use, cx->source, KERNEL_PARAMETERS[i].function)
      check_call(cx, use, KERNEL_PARAMETERS[i].position);
}

const Rule rule_kernel_pointer = {
    .code = "kernel-pointer",
    .check = check,
};
