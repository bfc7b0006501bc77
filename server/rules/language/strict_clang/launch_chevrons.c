/* A launch that is spelt `<< <` and `>> >`. */
#include "rules/language/strict_clang/checks.h"

void check_chevrons(RuleContext *cx, Range range, Str joined) {
  if (range.end - range.start == joined.len) return;
  Finding *finding =
      report(cx, SEVERITY_ERROR, range, "Clang takes %s only as one token", joined.ptr);
  fix_replace(cx->arena, add_safe_fix(cx, finding, STR("Join the chevrons")), range, joined);
}
