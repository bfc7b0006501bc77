/* A name of the project's that one of HIP's headers leaves defined as a macro. */
#include "compiler/repairs/library/library_repairs.h"
#include "compiler/repairs/library/operands.h"
#include "edits/insertion_points.h"
#include "model/vendor_branches.h"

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
