/* min or max of two integer types, which gives a double in HIP, where an integer is needed. */
#include "compiler/repairs/library/library_repairs.h"
#include "compiler/repairs/library/operands.h"

static bool needs_an_integer(const Classification *error) {
  return error->kind == MESSAGE_BAD_SUBSCRIPT ||
         (error->kind == MESSAGE_BAD_OPERANDS && (str_is(error->types[0].canonical, "double") ||
                                                  str_is(error->types[1].canonical, "double")));
}

/* The offset of the file's first call of either, or of `latest` if that is earlier. */
static uint32_t first_call(const Source *source, uint32_t latest) {
  static const Str NAMES[] = {STR_INIT("min"), STR_INIT("max")};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    EACH_USE (use, source, NAMES[i])
      if (is_called(source, use) && !is_member_access(source, use) && !qualifier_of(source, use) &&
          source->tokens[use].start < latest)
        latest = source->tokens[use].start;
  return latest;
}

bool repair_mixed_min_max(CompilerError *self) {
  if (!needs_an_integer(compiler_error_class(self)) || !self->is_in_place ||
      self->unit->dialect != DIALECT_GPU || !unit_names_any(self->unit, "min max"))
    return false;
  offer_repair(self, FIX_SAFE, STR("Add min and max for two integer types"));
  repair_require(self, REQUIRES_SUPPORT, STR("mixed_min_max"),
                 first_call(ported_file_source(self->ported_file), self->finding->range.start));
  compiler_error_explain(self, "min-max",
                         "If the value comes from min or max of two integer types, HIP makes it a "
                         "double. Give both arguments one type.");
  return true;
}
