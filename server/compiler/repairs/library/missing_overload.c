/* A function that HIP lacks for one type of argument. A piece of support code adds the overload. */
#include "compiler/repairs/library/library_repairs.h"
#include "compiler/repairs/library/operands.h"
#include "mappings/lists/added_overloads.h"

/* Whether an argument that no overload takes is a pointer to the row's type. */
static bool fits(const CompilerError *self, const AddedOverloadsRow *row) {
  Str pointer = str_concat(self->unit->arena, row->type, STR(" *"));
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes) {
    if (!note->classification.argument) continue;
    Str type = note->classification.types[0].canonical;
    if (str_starts_with(type, STR("const "))) str_cut(&type, ' ');
    if (str_starts_with(type, STR("struct "))) str_cut(&type, ' ');
    if (str_starts_with(type, pointer) || /* it may be __restrict__ */
        (str_starts_with(type, row->type) &&
         str_starts_with(str_skip(type, row->type.len), STR("["))))
      return true;
  }
  return false;
}

bool repair_missing_overload(CompilerError *self) {
  const Classification *error = compiler_error_class(self);
  if (error->kind != MESSAGE_NO_MATCHING_CALL || !self->is_in_place) return false;
  for (size_t i = 0; i < COUNT_OF(ADDED_OVERLOADS); i++) {
    const AddedOverloadsRow *row = &ADDED_OVERLOADS[i];
    if (!str_in(error->name, row->names) || !fits(self, row)) continue;
    offer_repair(self, FIX_SAFE, STR("Add the missing overload"));
    repair_require(self, REQUIRES_SUPPORT, row->support, self->finding->range.start);
    compiler_error_explain(self, "missing-overload",
                           "HIP's %.*s does not take this type. Add an overload that does.",
                           STR_ARG(error->name));
    return true;
  }
  return false;
}
