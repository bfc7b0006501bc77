/* A `void *` that C converts implicitly, and C++ does not. */
#include "compiler/repairs/error_kinds.h"
#include "compiler/repairs/error_site.h"
#include "syntax/query.h"

/* In a template, the type that Clang names is that of one instantiation. */
static bool is_in_template(const CompilerError *self) {
  return error_note(self, MESSAGE_INSTANTIATION) != NULL;
}

bool repair_void_pointer(CompilerError *self) {
  if (compiler_error_class(self)->kind != MESSAGE_VOID_POINTER) return false;
  Arena *arena = self->unit->arena;
  const Diagnostic *diagnostic = self->diagnostic;
  Str type = compiler_error_class(self)->type;
  SourceSpan operand = diagnostic->ranges.len
                           ? span_written_at(self, *VEC_LAST(&diagnostic->ranges))
                           : (SourceSpan){0};
  if (!span_is_empty(operand.span) && !is_in_template(self) &&
      !error_note(self, MESSAGE_EXPANDED_FROM)) {
    bool is_whole = span_is_operand(operand.source, operand.span);
    offer_repair(self, FIX_SAFE, str_format(arena, "Cast to %.*s", STR_ARG(type)));
    repair_wrap(self, operand, str_format(arena, "(%.*s)%s", STR_ARG(type), is_whole ? "" : "("),
                is_whole ? STR("") : STR(")"));
  }
  compiler_error_explain(
      self, "void-pointer",
      "HIP is C++, which needs a cast here where C does not. Cast the value to %.*s.",
      STR_ARG(type));
  return true;
}
