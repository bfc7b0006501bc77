/* A name that nothing declares: one of CUDA's that the port missed, or a macro of the build's. */
#include "compiler/repairs/error_kinds.h"
#include "compiler/repairs/error_site.h"
#include "rules/context.h"

/* A branch for NVIDIA is compiled when the flags lack the project's switch, and must stay CUDA. */
static bool can_rename(const CompilerError *self, SourceToken use, const Mapping *row) {
  if (!use.id || !str_eq(token_text(use.source, use.id), row->cuda)) return false;
  const Options *options = use.file->analysis->options;
  const VendorBranch *branches = vendor_branches_find(self->unit->arena, use.source, options);
  return row->fit == FIT_EXACT && mapping_availability(row, options->rocm) == AVAILABLE &&
         compiler_error_class(self)->kind == MESSAGE_UNDECLARED &&
         !branches[source_branch_at(use.source, use.source->tokens[use.id].start)].is_for_nvidia;
}

static void repair_cuda_name(CompilerError *self, const Mapping *row) {
  SourceToken use = error_token(self);
  if (!can_rename(self, use, row)) {
    compiler_error_explain(
        self, "hip-compile",
        "The port does not rename this use of a CUDA name. Change it to %.*s by hand.",
        STR_ARG(row->hip));
    return;
  }
  offer_repair(self, FIX_SAFE, str_concat(self->unit->arena, STR("Replace with "), row->hip));
  repair_replace(self, use.file, token_range(use.source, use.id), row->hip);
  compiler_error_explain(self, "cuda-api", "It is %.*s in HIP.", STR_ARG(row->hip));
}

/* CUDA 11 and earlier had these without their underscores. Many projects have their own. */
static bool repair_retired_intrinsic(CompilerError *self, Str name) {
  SourceToken use = error_token(self);
  if (!str_in(name,
              "saturate float_as_int int_as_float float_as_uint uint_as_float mul24 umul24") ||
      !use.id || !str_eq(token_text(use.source, use.id), name) || !is_called(use.source, use.id) ||
      qualifier_of(use.source, use.id) || compiler_error_class(self)->kind != MESSAGE_UNDECLARED)
    return false;
  /* HIP's __saturatef keeps a NaN. */
  bool saturates = str_is(name, "saturate");
  Str replacement = saturates ? STR("fminf(fmaxf") : str_concat(self->unit->arena, STR("__"), name);
  TokenId close = token_partner(use.source, use.id + 1);
  if (!close) return false;
  offer_repair(self, FIX_SAFE, STR("Use what HIP has in its place"));
  repair_replace(self, use.file, token_range(use.source, use.id), replacement);
  if (saturates) repair_prefix(self, token_beside(use, close), STR(", 0.0f), 1.0f"));
  compiler_error_explain(self, "device-intrinsic", "HIP lacks this old name. Use %s.",
                         saturates ? "fminf and fmaxf" : replacement.ptr);
  return true;
}

bool repair_undeclared_name(CompilerError *self) {
  const UnitFiles *unit = self->unit;
  const Classification *error = compiler_error_class(self);
  Str name = undeclared_name(error);
  if (name.len == 0 || !self->is_in_place) return false;
  if (repair_retired_intrinsic(self, name)) return true;
  Mapping row;
  if (mapping_find(self->ported_file->analysis->options->mappings, name, &row) &&
      row_renames(&row)) {
    repair_cuda_name(self, &row);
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
