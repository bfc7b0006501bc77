/* A name that nothing declares: one of CUDA's that the port missed, or a macro of the build's. */
#include "compiler/repairs/error_kinds.h"
#include "rules/context.h"

bool repair_undeclared_name(CompilerError *self) {
  const UnitFiles *unit = self->unit;
  const Classification *error = compiler_error_class(self);
  Str name = undeclared_name(error);
  if (name.len == 0 || !self->is_in_place) return false;
  Mapping row;
  if (mapping_find(self->ported_file->analysis->options->mappings, name, &row) &&
      row_renames(&row)) {
    compiler_error_explain(
        self, "hip-compile",
        "The port does not rename this use of a CUDA name. Change it to %.*s by hand.",
        STR_ARG(row.hip));
    return true;
  }
  if (!is_all_capitals(name) || macro_definer(unit, name) || looks_like_hip(name)) return false;
  bool is_in_build = unit_cache_build_defines(unit->unit_cache, self->ported_file->path, name);
  bool may_be_macro =
      error->kind == MESSAGE_UNDECLARED && !error->has_suggestion && self->finding->fixes.len == 0;
  if (!is_in_build && !may_be_macro) return false;
  compiler_error_explain(
      self, "missing-define", "%s Add %.*s=VALUE to the setting \"defines\".",
      is_in_build
          ? "The build files define this macro, but the compile flags that hipls has do not."
          : "No file defines this name, so it may be a macro that the build defines.",
      STR_ARG(name));
  return true;
}
