/* An #include that Clang cannot find. */
#include "base/path.h"
#include "compiler/doctor/rocm_packages.h"
#include "compiler/repairs/error_kinds.h"
#include "compiler/repairs/settings_fix.h"

/* The folder, from the project's root, through which `name` would be found; else empty. */
static Str folder_in_project(const CompilerError *self, Str name) {
  Project *project = self->unit->unit_cache->project;
  Str path = project_resolve_include(project, self->ported_file->path, name, true);
  if (path.len <= name.len || !str_ends_with(path, name)) return STR("");
  Str folder = path_relative(self->unit->arena, project_root(project),
                             str_slice(path, 0, path.len - name.len - 1));
  return folder.len ? folder : STR(".");
}

bool repair_missing_header(CompilerError *self) {
  if (compiler_error_class(self)->kind != MESSAGE_FILE_NOT_FOUND) return false;
  const UnitFiles *unit = self->unit;
  Str name = compiler_error_class(self)->name, package = rocm_package_of(name);
  Str folder = package.len ? STR("") : folder_in_project(self, name);
  self->hides_later_errors = true;
  if (package.len) {
    compiler_error_explain(self, "missing-header",
                           "The ROCm in %.*s lacks this header. Install the library that has it; "
                           "on Debian, run `apt-get install %.*s`.",
                           STR_ARG(unit_cache_settings(unit->unit_cache)->rocm_path),
                           STR_ARG(package));
  } else if (folder.len) {
    offer_setting(unit, self->finding, "includePaths", folder);
    compiler_error_explain(self, "missing-header",
                           "The header is in the project, but the compile flags lack -I%.*s. Add "
                           "that folder to the setting \"includePaths\".",
                           STR_ARG(folder));
  } else if (unit_files_find(unit, self->diagnostic->message.place.file)) {
    compiler_error_explain(
        self, "missing-header",
        "Install or generate this header, or add its folder to the setting \"includePaths\".");
  } else {
    compiler_error_explain(self, "missing-header",
                           "A header of ROCm or of the system needs this file. Run hipls's doctor "
                           "command to see what to install.");
  }
  return true;
}
