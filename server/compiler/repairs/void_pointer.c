/* A `void *` that C converts implicitly, and C++ does not. */
#include "compiler/repairs/error_kinds.h"
#include "rules/context.h"

/* The operand whose type is `void *`, in the original. */
static bool find_void_operand(const CompilerError *self, Range *operand) {
  const Source *source = ported_file_source(self->ported_file);
  const Diagnostic *diagnostic = self->diagnostic;
  if (!self->is_in_place || diagnostic->ranges.len == 0) return false;
  VEC_EACH (const CompilerMessage, note, &diagnostic->notes)
    if (note->classification.kind == MESSAGE_EXPANDED_FROM) return false;
  const SourcePlace *place = VEC_LAST(&diagnostic->ranges);
  return str_eq(place->file, self->ported_file->path) &&
         ported_file_range_back(self->ported_file, place->range, operand) &&
         operand->start < operand->end && source_token_at(source, operand->start);
}

bool repair_void_pointer(CompilerError *self) {
  if (compiler_error_class(self)->kind != MESSAGE_VOID_POINTER) return false;
  Arena *arena = self->unit->arena;
  const Source *source = ported_file_source(self->ported_file);
  Str type = compiler_error_class(self)->type;
  Range operand;
  if (find_void_operand(self, &operand)) {
    TokenId first = source_token_at(source, operand.start);
    bool is_whole = source->tokens[postfix_end(source, first) - 1].end >= operand.end;
    Fix *fix =
        offer_fix(arena, self->finding, FIX_SAFE, str_format(arena, "Cast to %.*s", STR_ARG(type)));
    fix_insert(arena, fix, operand.start,
               str_format(arena, "(%.*s)%s", STR_ARG(type), is_whole ? "" : "("));
    if (!is_whole) fix_insert(arena, fix, operand.end, STR(")"));
  }
  compiler_error_explain(
      self, "void-pointer",
      "HIP is C++, which needs a cast here where C does not. Cast the value to %.*s.",
      STR_ARG(type));
  return true;
}
