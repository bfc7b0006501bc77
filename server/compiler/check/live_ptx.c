#include "compiler/check/live_ptx.h"

extern const Rule rule_inline_ptx;

bool unit_keeps_ptx(const UnitFiles *unit) {
  VEC_EACH (SourceFile *const, file, &unit->files)
    VEC_EACH (Finding *const, finding, &(*file)->ported_file->remaining)
      if ((*finding)->rule == &rule_inline_ptx) return true;
  return false;
}

static bool is_kept_ptx(const UnitFiles *unit, SourcePlace place) {
  const SourceFile *file = unit_files_find(unit, place.file);
  if (!file) return false;
  uint32_t start = position_to_original(&file->ported_file->map, place.range.start);
  VEC_EACH (Finding *const, finding, &file->ported_file->remaining)
    if ((*finding)->rule == &rule_inline_ptx && (*finding)->range.start == start) return true;
  return false;
}

void add_ptx_errors(const UnitFiles *unit, const json_t *answer, Parse *parse) {
  const json_t *statements = json_object_get(answer, "assembly");
  Map seen = {0};
  for (size_t i = 0; i < json_array_size(statements); i++) {
    SourcePlace place = source_place_read(unit->arena, json_array_get(statements, i));
    if (place.macro_file.len)
      place = (SourcePlace){place.macro_file, {place.macro_offset, place.macro_offset}};
    if (!map_add(unit->arena, &seen,
                 str_format(unit->arena, "%.*s:%u", STR_ARG(place.file), place.range.start)) ||
        !is_kept_ptx(unit, place))
      continue;
    VEC_PUSH(unit->arena, &parse->diagnostics,
             (Diagnostic){{STR("AMD's assembler refuses PTX"), .place = place}, .is_error = true});
    parse->has_errors = true;
  }
}
