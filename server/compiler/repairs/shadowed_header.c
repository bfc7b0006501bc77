/* A header of the project's that is found in place of a toolkit's or the system's. */
#include "base/path.h"
#include "compiler/repairs/error_kinds.h"
#include "project/files/files.h"

/* The include folder through which the header hides another; else empty. */
static Str hiding_folder(const UnitFiles *unit, const Inclusion *inclusion) {
  Arena *arena = unit->arena;
  Str rocm = path_resolve(arena, unit_cache_settings(unit->unit_cache)->rocm_path, STR("include"));
  bool is_asked_for_from_outside =
      inclusion->place.file.len && !unit_files_find(unit, inclusion->place.file);
  const StrVec *lists[] = {&unit->flags.folders, &unit->flags.system_folders};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    VEC_EACH (const Str, folder, lists[i]) {
      if (!path_is_within(inclusion->header, *folder)) continue;
      Str name = path_relative(arena, *folder, inclusion->header);
      bool is_standard =
          path_extension(name).len == 0 || has_file(arena, STR("/usr/include"), name);
      if (has_file(arena, rocm, name) || (is_asked_for_from_outside && is_standard)) return *folder;
    }
  return STR("");
}

bool repair_shadowed_header(CompilerError *self) {
  const UnitFiles *unit = self->unit;
  /* A header that replaces another on purpose breaks nothing in the toolkit. */
  bool is_in_toolkit = !self->is_in_place;
  VEC_EACH (const Inclusion, inclusion, &self->parse->inclusions) {
    const SourceFile *file = unit_files_find(unit, inclusion->header);
    Str folder = file ? hiding_folder(unit, inclusion) : STR("");
    if (folder.len == 0 || str_contains(file->ported_file->text, STR("include_next"))) continue;
    Str name = path_relative(unit->arena, folder, inclusion->header);
    if (!is_in_toolkit && file->ported_file != self->ported_file && !is_hip_header(name)) continue;
    compiler_error_explain(self, "shadowed-header",
                           "The project's %.*s shadows the <%.*s> of ROCm or the system. Rename "
                           "it, or pass its folder with -iquote in place of -I.",
                           STR_ARG(unit_files_show_path(unit, inclusion->header)), STR_ARG(name));
    self->hides_later_errors = true;
    return true;
  }
  return false;
}
