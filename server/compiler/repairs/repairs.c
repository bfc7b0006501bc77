#include "compiler/repairs/repairs.h"

#include "compiler/repairs/error_kinds.h"

#include <assert.h>

/* The first that knows the error has it, so a cause comes before those that it can imitate. */
static Repair *const REPAIRS[] = {
    repair_missing_header, repair_include_cycle,   repair_macro_clash,    repair_shadowed_header,
    repair_language,       repair_void_pointer,    repair_old_template,   repair_merged_names,
    repair_library_use,    repair_undeclared_name, repair_toolkit_header,
};

void compiler_error_repair(CompilerError *self) {
  assert(self->diagnostic->is_error && self->ported_file && self->finding);
  for (size_t i = 0; i < COUNT_OF(REPAIRS); i++)
    if (REPAIRS[i](self)) return;
}
