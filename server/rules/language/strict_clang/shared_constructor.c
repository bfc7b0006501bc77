/* A `__shared__` variable whose type has a constructor. */
#include "rules/language/strict_clang/checks.h"

void check_shared(RuleContext *cx, TokenId keyword) {
  const Source *source = cx->source;
  if (token_is(source, keyword + 1, "dim3") && token_is_identifier(source, keyword + 2))
    report(cx, SEVERITY_ERROR, token_range(source, keyword + 2),
           "Clang refuses a __shared__ variable with a constructor, as dim3 has; use uint3");
}
