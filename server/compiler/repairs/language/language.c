#include "compiler/repairs/language/language.h"

/* Those that take errors of any kind, by the tokens around them, come first. */
static Repair *const REPAIRS[] = {
    repair_launch_bounds,    repair_host_align,          repair_stray_unroll,
    repair_narrowing,        repair_missing_keyword,     repair_dependent_base,
    repair_shared_object,    repair_extern_shared,       repair_space_mismatch,
    repair_array_at,         repair_wrong_side,          repair_unmarked_twin,
    repair_late_declaration, repair_misplaced_specifier, repair_launch_braces,
    repair_this_in_constant, repair_case_jump,           repair_unnamed_record,
    repair_const_functor,    repair_builtin_index,       repair_size_conversion,
    repair_vector_braces,    repair_vector_binding,      repair_type_clash,
};

bool repair_language(CompilerError *self) {
  for (size_t i = 0; i < COUNT_OF(REPAIRS); i++)
    if (REPAIRS[i](self)) return true;
  return false;
}

bool explain_strictness(CompilerError *error, const char *explanation) {
  compiler_error_explain(error, "strict-clang", "%s", explanation);
  return true;
}

const CompilerMessage *sole_candidate(const CompilerError *error, Rejection rejection) {
  const CompilerMessage *found = NULL;
  VEC_EACH (const CompilerMessage, note, &error->diagnostic->notes) {
    if (note->classification.rejection != rejection) continue;
    if (found) return NULL;
    found = note;
  }
  return found;
}

Str derived_name(const CompilerError *error, SourceToken name, const char *suffix) {
  Arena *arena = error->unit->arena;
  const Source *source = name.source;
  bool is_pasted = is_macro_parameter(source, source_directive_of(source, name.id), name.id);
  Str text = str_format(arena, "%.*s%s_%s", STR_ARG(token_text(source, name.id)),
                        is_pasted ? "##" : "", suffix);
  while (source_first_use(source, text)) text = str_concat(arena, text, STR("_"));
  return text;
}

int hip_vector_length(Str canonical) {
  if (str_starts_with(canonical, STR("const "))) str_cut(&canonical, ' ');
  if (!str_starts_with(canonical, STR("HIP_vector_type<"))) return 0;
  str_cut(&canonical, ',');
  canonical = str_trim(canonical);
  Str length = str_cut(&canonical, '>');
  bool is_plain = canonical.len == 0 || str_in(str_trim(canonical), "& &&");
  return is_plain && str_in(length, "1 2 3 4") ? length.ptr[0] - '0' : 0;
}
