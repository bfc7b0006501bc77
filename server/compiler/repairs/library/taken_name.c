/* A name of the project's that HIP's headers or Clang have too. */
#include "compiler/repairs/library/library_repairs.h"
#include "compiler/repairs/library/operands.h"
#include "edits/insertion_points.h"
#include "model/vendor_branches.h"
#include "syntax/match.h"

static bool is_private_macro(const CompilerError *self, Str name) {
  return name.ptr[0] != '_' && !looks_like_hip(name) && !str_starts_with(name, STR("HIP")) &&
         !mapping_find_by_hip(self->unit->arena, self->ported_file->analysis->options->mappings,
                              name)
              .len;
}

bool repair_taken_name(CompilerError *self) {
  const CompilerMessage *message = &self->diagnostic->message;
  SourceToken name = token_written_at(self, message->place);
  Str rocm = unit_cache_settings(self->unit->unit_cache)->rocm_path;
  if (!name.id || !token_is_identifier(name.source, name.id) ||
      !str_starts_with(message->place.macro_file, rocm) ||
      !str_contains(message->place.macro_file, STR("/hip/")) ||
      !str_eq(token_text(name.source, name.id), message->word) ||
      macro_definer(self->unit, message->word) || !is_private_macro(self, message->word))
    return false;
  uint32_t start = name.source->tokens[name.id].start;
  offer_repair(self, FIX_SAFE, STR("Undefine HIP's macro"));
  repair_insert(self, name.file,
                placement_for(name.file->analysis->placement,
                              (Range){start, (uint32_t)name.source->text.len}),
                str_format(self->unit->arena, "#undef %.*s\n", STR_ARG(message->word)));
  compiler_error_explain(self, "taken-name",
                         "One of HIP's headers defines a macro %.*s, which replaces the project's "
                         "name. Undefine the macro.",
                         STR_ARG(message->word));
  return true;
}

/* Only a function that each unit has for itself, or units for the host's compiler would not link.
 */
bool repair_builtin_name(CompilerError *self) {
  if (compiler_error_class(self)->kind != MESSAGE_BUILTIN && !error_note(self, MESSAGE_BUILTIN))
    return false;
  SourceToken name = error_token(self);
  const Function *function = name.id ? source_function_of(name.source, name.id) : NULL;
  if (!function || function->name != name.id) return false;
  Str text = token_text(name.source, name.id);
  bool is_local = false;
  for (TokenId at = function->tokens.first; at < name.id; at++)
    is_local |=
        str_in(token_text(name.source, at), "static inline __inline __inline__ __forceinline__");
  if (is_local) {
    uint32_t start = name.source->tokens[function->tokens.first].start;
    uint32_t line = line_start(name.source->text, start);
    bool begins_line = str_trim(str_slice(name.source->text, line, start)).len == 0;
    offer_repair(self, FIX_SAFE, STR("Rename the project's function for Clang"));
    repair_insert(self, name.file, begins_line ? line : start,
                  str_format(self->unit->arena,
                             "%s#ifdef __clang__\n#define %.*s project%.*s\n#endif\n",
                             begins_line ? "" : "\n", STR_ARG(text), STR_ARG(text)));
  }
  compiler_error_explain(self, "taken-name",
                         "Clang has %.*s built in. Rename the project's function.", STR_ARG(text));
  return true;
}

/* After `using namespace`, the project's name meets one that ROCm declares and CUDA does not. */
bool repair_ambiguous_name(CompilerError *self) {
  if (compiler_error_class(self)->kind != MESSAGE_AMBIGUOUS_NAME) return false;
  Str own = STR("");
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes) {
    Str candidate = note->classification.name;
    if (note->classification.kind != MESSAGE_CANDIDATE ||
        !unit_files_find(self->unit, note->place.file))
      continue;
    if (own.len && !str_eq(own, candidate)) return false;
    own = candidate;
  }
  if (!own.len || str_contains(own, STR("(")) || str_contains(own, STR("<"))) return false;
  SourceTokenVec tokens = error_tokens(self);
  VEC_EACH (const SourceToken, name, &tokens) {
    Str text = token_text(name->source, name->id);
    if (!str_ends_with(own, text) || qualifier_of(name->source, name->id)) continue;
    /* Elsewhere, a macro's body may mean another thing of that name. */
    offer_repair(self, token_in_directive(name->source, name->id) ? FIX_REVIEW : FIX_SAFE,
                 str_concat(self->unit->arena, STR("Write "), own));
    repair_prefix(self, *name,
                  own.len == text.len ? STR("::") : str_slice(own, 0, own.len - text.len));
    break;
  }
  compiler_error_explain(self, "taken-name",
                         "ROCm's headers declare this name too. Write %.*s in full.", STR_ARG(own));
  return true;
}
