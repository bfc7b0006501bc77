#include "port/cmake_modules.h"

#include "base/path.h"
#include "buildfiles/module/module.h"
#include "project/files/files.h"
#include "project/toolchain/surveyed_builds.h"

typedef struct {
  CMakeModulePlace place;
  Project *project;
  bool starts_build, top_uses_cuda, uses_cuda, uses_hip, was_included, is_included;
} PlannedModule;

/* The outermost of the project's folders above `file` that has a CMakeLists.txt; else empty. */
static Str top_folder(Arena *scratch, const FileSet *file_set, const FileSetItem *file) {
  Str root = project_root(file->project), path = file->path;
  for (size_t end = root.len; path_is_within(path, root) && end < path.len; end++) {
    if (path.ptr[end] != '/') continue;
    Str lists = path_resolve(scratch, str_slice(path, 0, end), STR("CMakeLists.txt"));
    if (map_get(&file_set->listed, lists)) return str_slice(path, 0, end);
    if (file_info(lists).type == FILE_REGULAR) break;
  }
  return STR("");
}

static bool build_has_gpu_code_in(SurveyedBuilds *builds, const FileSet *file_set,
                                  const FileSetItem *lists) {
  if (!str_eq(builds->root, project_root(lists->project))) surveyed_builds_forget(builds);
  builds->root = project_root(lists->project);
  VEC_EACH (const FileSetItem, file, &file_set->files) {
    if (file->vendored != lists->vendored || file_kind(file->path) != FILE_DEVICE_UNIT) continue;
    SurveyedFile found = surveyed_builds_find(builds, file->path);
    if (found.is_listed && !path_is_within(found.build_folder, lists->vendored->folder))
      return true;
  }
  return false;
}

static PlannedModule *module_in(Arena *arena, CMakeModules *self, Project *project, Str folder) {
  Str path = path_resolve(arena, folder, STR(CMAKE_MODULE_FILE));
  void **slot = map_slot(arena, &self->by_path, path);
  if (!*slot) {
    *slot = ARENA_NEW(arena, PlannedModule);
    *(PlannedModule *)*slot = (PlannedModule){{path}, project};
  }
  return *slot;
}

/* Spares most files a parse: the top one has told all that they could. */
static bool may_add_traits(const PlannedModule *module, Str text, bool names_cuda) {
  if (!module->top_uses_cuda) return names_cuda || str_contains_ignoring_case(text, "hip");
  if (module->place.uses_findcuda) return false;
  for (size_t at; (at = str_find(text, STR("CUDA"))) != STR_NPOS;) {
    Str before = str_trim(str_slice(text, 0, at));
    text = str_skip(text, at + strlen("CUDA"));
    bool is_first = str_ends_with(before, STR("(")) || str_ends_with(before, STR("\"")) ||
                    str_ends_with(before, STR("Find"));
    if (is_first && text.len && !is_word_char(text.ptr[0])) return true;
  }
  return false;
}

CMakeModules cmake_modules_plan(Arena *arena, const FileSet *file_set) {
  CMakeModules self = {0};
  Arena scratch = {0};
  SurveyedBuilds builds = {0};
  VEC_EACH (const FileSetItem, file, &file_set->files) {
    if (file->is_bystander || build_file_kind(file->path) != BUILD_CMAKE ||
        !cmake_module_serves(file->path))
      continue;
    arena_reset(&scratch);
    Str folder = top_folder(&scratch, file_set, file), text;
    if (folder.len == 0 || file_set_read(&scratch, file, &text)) continue;
    PlannedModule *module = module_in(arena, &self, file->project, folder);
    map_put(arena, &self.by_file, file->path, module);
    bool is_top = str_eq(path_folder(file->path), folder) && str_ends_with(file->path, STR(".txt"));
    bool is_foreign = file->vendored && !path_is_within(folder, file->vendored->folder);
    bool names_cuda = str_contains_ignoring_case(text, "cuda");
    if (is_foreign && (!names_cuda || !build_has_gpu_code_in(&builds, file_set, file))) {
      if (project_settings(file->project)->options.header_style)
        map_add(arena, &self.untouched, file->path);
      continue;
    }
    if (!is_top && !may_add_traits(module, text, names_cuda)) continue;
    CMakeTraits traits =
        cmake_file_traits(&scratch, text, &project_settings(file->project)->options);
    module->starts_build |= is_top && (traits.has_project || traits.has_minimum);
    module->was_included |= is_top && traits.includes_module;
    module->top_uses_cuda |= is_top && traits.uses_cuda;
    module->uses_cuda |= traits.uses_cuda;
    module->uses_hip |= traits.uses_hip && !is_foreign;
    module->place.uses_findcuda |= traits.uses_findcuda;
  }
  surveyed_builds_forget(&builds);
  arena_release(&scratch);
  return self;
}

/* Beside a HIP build of the project's own, a file that uses CUDA may be one that AMD never reads.
 */
static bool is_wanted(const PlannedModule *self) {
  return self->was_included ||
         (self->starts_build && (self->uses_hip ? self->top_uses_cuda : self->uses_cuda));
}

const Analysis *cmake_modules_analyze(const CMakeModules *self, Arena *arena,
                                      const FileSetItem *file, Str text) {
  const PlannedModule *module = map_get(&self->by_file, file->path);
  if (map_get(&self->untouched, file->path))
    return analysis_of_nothing(arena, file->path, text, &project_settings(file->project)->options);
  if (module && is_wanted(module))
    return project_analyze_build_file(arena, file->project, file->path, text, module->place);
  return file_set_analyze(arena, file, text);
}

void cmake_modules_note_include(CMakeModules *self, const FileSetItem *file) {
  PlannedModule *module = map_get(&self->by_file, file->path);
  if (module) module->is_included = true;
}

void cmake_modules_note_rocprim(CMakeModules *self, const FileSetItem *file) {
  FileKind kind = file_kind(file->path);
  self->gpu_code_needs_rocprim = true;
  self->host_code_needs_rocprim |= kind == FILE_HOST_UNIT || kind == FILE_HEADER;
}

void cmake_modules_finish(const CMakeModules *self, const SharedHeaders *headers,
                          const Map *switches, Plan *plan) {
  Arena *arena = headers->arena;
  VEC_EACH (const MapEntry, entry, &self->by_path) {
    const PlannedModule *module = entry->value;
    if (!(module->is_included || module->was_included) ||
        file_info(entry->key).type != FILE_MISSING)
      continue;
    Str header = headers_for(headers, module->project)->support_path;
    CMakeModuleSettings settings = {
        path_relative(arena, path_folder(entry->key), path_folder(header))};
    VEC_EACH (const MapEntry, macro, switches) VEC_PUSH(arena, &settings.definitions, macro->key);
    settings.gpu_code_needs_rocprim = self->gpu_code_needs_rocprim;
    settings.host_code_needs_rocprim = self->host_code_needs_rocprim;
    Change change = {entry->key, .is_new = true, .before = STR("")};
    change.after = cmake_module_text(arena, &project_settings(module->project)->options, &settings);
    patch_add_edit(arena, &change.patch, (Range){0, 0}, change.after);
    VEC_PUSH(arena, &plan->changes, change);
  }
}
