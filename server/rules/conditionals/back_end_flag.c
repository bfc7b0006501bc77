#include "rules/conditionals/back_end_flag.h"

#include "model/vendor_branches.h"
#include "rules/context.h"

/* The macro, if the whole #if is one #define as nothing or as 1; else empty. */
static Str only_flag(const Source *source, uint32_t branch) {
  const Branch *self = &source->branches.items[branch];
  if (self->first_branch != branch || self->next_branch ||
      self->directive + 2 >= source->directives.len)
    return STR("");
  const Directive *define = &source->directives.items[self->directive + 1];
  Str value = span_text(source, define->body);
  bool is_flag = define->kind == DIRECTIVE_DEFINE && !define->parameters &&
                 define[1].kind == DIRECTIVE_ENDIF && define[-1].next_code == define[1].next_code &&
                 (define->body.first == define->body.end || str_is(value, "1"));
  return is_flag ? token_text(source, define->operands.first) : STR("");
}

static bool tests_only_for_hip(const Source *source, uint32_t branch) {
  const Directive *test = &source->directives.items[source->branches.items[branch].directive];
  Str text = str_range(source->text, test->range);
  return branch_mentions_hip(source, branch) && !str_contains(text, STR("!")) &&
         !str_contains(text, STR("ndef")) && !str_contains(text, STR("CUDA")) &&
         !str_contains(text, STR("NV"));
}

bool sets_back_end_flag(const Source *source, uint32_t branch) {
  enum { NEAR = 8 };
  Str flag = only_flag(source, branch);
  for (uint32_t other = branch > NEAR ? branch - NEAR : 1;
       flag.len && other < source->branches.len && other <= branch + NEAR; other++) {
    Str other_flag = only_flag(source, other);
    if (other_flag.len && !str_eq(other_flag, flag) && !str_starts_with(other_flag, STR("HIP")) &&
        source->branches.items[other].parent == source->branches.items[branch].parent &&
        tests_only_for_hip(source, other))
      return true;
  }
  return false;
}
