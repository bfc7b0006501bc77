/* `std::printf` and `std::clock` in device code. */
#include "rules/language/strict_clang/checks.h"

/* HIP's device versions of these are in the global namespace alone. */
void check_std_call(RuleContext *cx, TokenId name) {
  const Source *source = cx->source;
  TokenId qualifier = qualifier_of(source, name);
  Span prefix = {qualified_start(source, name), name};
  if (!qualifier || !token_is(source, qualifier, "std") || qualifier_of(source, qualifier) ||
      !call_open(source, name) || !in_device_code(cx->file, name))
    return;
  Finding *finding =
      report(cx, SEVERITY_ERROR, span_range(source, (Span){prefix.first, name + 1}),
             "In HIP, std::%.*s is for the host alone", STR_ARG(token_text(source, name)));
  fix_replace(cx->arena, add_safe_fix(cx, finding, STR("Call the global one")),
              span_range(source, prefix), STR("::"));
}
