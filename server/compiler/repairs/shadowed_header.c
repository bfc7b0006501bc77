/* A header of the project's that stands where a toolkit or the system expects its own. */
#include "base/path.h"
#include "compiler/repairs/repairs.h"
#include "engine/registry.h"
#include "project/files/files.h"

/* The include folder through which the header hides another; else empty. */
static Str hiding_folder(const UnitFiles *sources, const Inclusion *inclusion) {
  Arena *arena = sources->arena;
  Str rocm =
      path_resolve(arena, unit_cache_settings(sources->unit_cache)->rocm_path, STR("include"));
  bool is_asked_for_from_outside =
      inclusion->place.file.len && !unit_files_find(sources, inclusion->place.file);
  const StrVec *lists[] = {&sources->flags.folders, &sources->flags.system_folders};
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

bool compiler_error_explain_shadowing(CompilerError *self) {
  const UnitFiles *sources = self->sources;
  /* A header that stands in for another on purpose breaks nothing in the toolkit. */
  bool is_in_toolkit = !self->is_in_place;
  VEC_EACH (const Inclusion, inclusion, &self->parse->inclusions) {
    const SourceFile *file = unit_files_find(sources, inclusion->header);
    Str folder = file ? hiding_folder(sources, inclusion) : STR("");
    if (folder.len == 0 || str_contains(file->ported_file->text, STR("include_next"))) continue;
    Str name = path_relative(sources->arena, folder, inclusion->header);
    if (!is_in_toolkit && file->ported_file != self->ported_file && !is_hip_header(name)) continue;
    self->finding->rule = rule_find(STR("shadowed-header"));
    self->finding->message = str_format(
        sources->arena,
        "the project's %.*s shadows the toolkit's <%.*s>, which leads to: %.*s. Rename it, or pass "
        "its folder with -iquote in place of -I",
        STR_ARG(unit_files_show_path(sources, inclusion->header)), STR_ARG(name),
        STR_ARG(self->finding->message));
    self->spoils_the_rest = true;
    return true;
  }
  return false;
}
