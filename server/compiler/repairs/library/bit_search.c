/* CUDA has one __ffs and one __ffsll. HIP has two of each, so most argument types are ambiguous. */
#include "compiler/repairs/library/library_repairs.h"
#include "compiler/repairs/library/operands.h"

/* Whether the ported function still has a mask of a whole wavefront, which may fill 64 bits. */
static bool may_have_wide_mask(SourceSpan argument) {
  static const Str SOURCES[] = {STR_INIT("__ballot"), STR_INIT("__activemask"),
                                STR_INIT("__match_a"), STR_INIT("__lanemask_"),
                                STR_INIT("coalesced_")};
  const PortedFile *file = argument.file;
  const Function *function = source_function_of(argument.source, argument.span.first);
  Range range = function ? span_range(argument.source, function->tokens)
                         : (Range){0, (uint32_t)file->text.len};
  Str ported = str_slice(file->ported, position_to_ported(&file->map, range.start),
                         position_to_ported(&file->map, range.end));
  for (size_t i = 0; i < COUNT_OF(SOURCES); i++)
    if (str_contains(ported, SOURCES[i])) return true;
  return false;
}

bool repair_bit_search(CompilerError *self) {
  const Classification *error = compiler_error_class(self);
  if (error->kind != MESSAGE_AMBIGUOUS_CALL || !str_in(error->name, "__ffs __ffsll") ||
      has_own_candidate(self))
    return false;
  SourceCall call = failed_call(self);
  SourceSpan argument = failed_argument(&call, 1);
  if (span_is_empty(argument.span)) return false;
  bool is_narrow = str_is(error->name, "__ffs");
  if (is_narrow && may_have_wide_mask(argument)) {
    compiler_error_explain(self, "missing-overload",
                           "If this is a mask of 64 lanes, call __ffsll. Otherwise cast the "
                           "argument to int, as CUDA does.");
    return true;
  }
  /* This is the conversion that CUDA's parameter makes, so it suits every type. */
  Str type = is_narrow ? STR("int") : STR("long long");
  offer_repair(self, FIX_SAFE, str_concat(self->unit->arena, STR("Cast the argument to "), type));
  repair_cast(self, argument, type);
  compiler_error_explain(self, "missing-overload",
                         "HIP has a signed and an unsigned %.*s. Cast the argument to %s, as CUDA "
                         "does.",
                         STR_ARG(error->name), type.ptr);
  return true;
}
