#include "rules/device_library/integer_power.h"

#include "model/spelled_types.h"
#include "rules/support_use.h"

#define PIECE STR("integer_power")

static bool may_have_rank(RuleContext *cx, Span argument, Rank wanted) {
  Rank rank = type_rank(type_of(cx->file, argument));
  return rank == RANK_NONE || rank == wanted;
}

static bool may_run_on_device(RuleContext *cx, TokenId use) {
  return token_in_directive(cx->source, use)
             ? cx->file->kind == FILE_DEVICE_UNIT || cx->file->kind == FILE_DEVICE_HEADER
             : in_device_code(cx->file, use);
}

void check_integer_power(RuleContext *cx) {
  const Source *source = cx->source;
  Finding *finding = NULL;
  EACH_USE (use, source, STR("pow")) {
    TokenId qualifier = qualifier_of(source, use);
    if (!is_called(source, use) || !may_run_on_device(cx, use) ||
        parsed_file_is_off_limits(&cx->file->parsed, source->tokens[use].start) ||
        (qualifier ? !token_is(source, qualifier, "std") : is_own_name(cx->file, use)))
      continue;
    Call call = call_at(cx->arena, source, use);
    Range range = token_range(source, use);
    if (call.arguments.len != 2 || !may_have_rank(cx, call.arguments.items[0], RANK_FLOAT) ||
        !may_have_rank(cx, call.arguments.items[1], RANK_INT) ||
        has_support(cx, PIECE, range.start))
      continue;
    if (!finding) {
      finding = report(cx, SEVERITY_INFORMATION, range,
                       "On the device, HIP's pow gives a float for a float and an int, whereas "
                       "CUDA's gives a double. Add CUDA's overload");
      add_safe_fix(cx, finding, STR("Add CUDA's overload of pow"));
    }
    fix_require(cx->arena, finding->fixes.items[0], REQUIRES_SUPPORT, PIECE, range.start);
  }
}
