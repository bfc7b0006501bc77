/* The repairs of C++ that nvcc accepts, and Clang or HIP's types do not. Private. */
#pragma once

#include "compiler/repairs/error_kinds.h"
#include "compiler/repairs/error_site.h"
#include "syntax/match.h"

Repair repair_narrowing, repair_missing_keyword, repair_dependent_base, repair_shared_object,
    repair_extern_shared, repair_space_mismatch, repair_wrong_side, repair_misplaced_specifier,
    repair_launch_bounds, repair_launch_braces, repair_this_in_constant, repair_case_jump,
    repair_unnamed_record, repair_const_functor, repair_array_at, repair_stray_unroll,
    repair_host_align, repair_vector_braces, repair_vector_binding, repair_builtin_index,
    repair_type_clash, repair_unmarked_twin, repair_late_declaration, repair_size_conversion;

static inline bool error_is(const CompilerError *error, MessageKind kind) {
  return compiler_error_class(error)->kind == kind;
}

/* Reports the error under strict-clang, with `explanation`. Returns true, for a Repair to return.
 */
bool explain_strictness(CompilerError *error, const char *explanation);

/* The one candidate that is rejected for that reason; NULL if there is none, or several. */
const CompilerMessage *sole_candidate(const CompilerError *error, Rejection rejection);

/* A name for a new variable, after the one at `name`, which may be a macro's parameter. */
Str derived_name(const CompilerError *error, SourceToken name, const char *suffix);

/* The name of the class that declares a function, or that qualifies its name; else empty. */
Str class_of_method(const Source *source, const Function *method);

/* The number of elements if `canonical` is one of HIP's vector types; else 0. */
int hip_vector_length(Str canonical);
