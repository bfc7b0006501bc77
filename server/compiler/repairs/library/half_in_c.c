/* A C file that reaches hipRAND's header through one that shows no sign of serving C. */
#include "compiler/repairs/library/library_repairs.h"
#include "compiler/repairs/library/operands.h"
#include "edits/hipls_comments.h"
#include "rules/includes/hiprand_in_c.h"

bool repair_half_in_c(CompilerError *self) {
  if (self->unit->dialect != DIALECT_C || !self->is_on_include ||
      !str_is(undeclared_name(compiler_error_class(self)), "__half"))
    return false;
  offer_repair(self, FIX_SAFE, STR("Define __half for C"));
  repair_insert(self, self->ported_file,
                comment_line_for(ported_file_source(self->ported_file), self->finding->range.start),
                STR(HALF_FOR_C));
  self->hides_later_errors = true;
  compiler_error_explain(self, "hiprand-in-c",
                         "HIP declares __half only for C++. Define it before this include.");
  return true;
}
