/* Clang 19's own fma, pow or max fails on a half, even where the project's overload would win. */
#include "compiler/repairs/library/library_repairs.h"
#include "compiler/repairs/library/operands.h"

bool repair_promoted_half(CompilerError *self) {
  const Classification *error = compiler_error_class(self);
  if (error->kind != MESSAGE_AMBIGUOUS_CALL || !str_is(error->name, "__test") ||
      !str_ends_with(self->diagnostic->message.place.file, STR("/__clang_hip_cmath.h")) ||
      !self->has_project_note)
    return false;
  offer_repair(self, FIX_SAFE, STR("Keep Clang's math templates from half types"));
  repair_require(self, REQUIRES_SUPPORT, STR("half_promotion"), self->finding->range.start);
  compiler_error_explain(self, "missing-overload",
                         "This Clang tries its own math template first, which fails for a half "
                         "type. Exempt the type, or qualify the call with its namespace.");
  return true;
}
