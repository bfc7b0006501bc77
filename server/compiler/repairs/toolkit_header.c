/* An error inside HIP's own headers that nothing in the project leads to. */
#include "compiler/repairs/error_kinds.h"

bool repair_toolkit_header(CompilerError *self) {
  if (self->is_in_place || self->has_project_note ||
      !is_hip_implementation_header(self->diagnostic->message.place.file))
    return false;
  self->hides_later_errors = true;
  compiler_error_explain(self, "hip-compile",
                         "This error is in one of HIP's own headers. Run hipls's doctor command to "
                         "see whether libclang fits this ROCm.");
  return true;
}
