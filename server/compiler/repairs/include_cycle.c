/* Headers without guards that include each other. */
#include "compiler/repairs/error_kinds.h"

bool repair_include_cycle(CompilerError *self) {
  if (compiler_error_class(self)->kind != MESSAGE_INCLUDE_TOO_DEEP) return false;
  self->hides_later_errors = true;
  compiler_error_explain(self, "hip-compile",
                         "These headers include each other in a cycle. Give each of them `#pragma "
                         "once` or an include guard.");
  return true;
}
