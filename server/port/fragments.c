#include "port/fragments.h"

#include "base/path.h"
#include "buildfiles/buildfiles.h"
#include "port/included_files.h"
#include "project/toolchain/surveyed_builds.h"

static bool has_placeholder(Str text) {
  for (size_t at; (at = str_find_char(text, '@')) != STR_NPOS;) {
    text = str_skip(text, at + 1);
    size_t length = 0;
    while (length < text.len && is_word_char(text.ptr[length])) length++;
    if (length && length < text.len && text.ptr[length] == '@') return true;
  }
  return false;
}

static bool is_template(Str path, Str text) {
  return str_is(path_extension(path), "in") &&
         (str_contains(text, STR("${")) || has_placeholder(text));
}

Map fragments_find(Arena *arena, const FileSet *file_set) {
  Map fragments = {0};
  Arena scratch = {0};
  SurveyedBuilds builds = {0};
  VEC_EACH (const FileSetItem, file, &file_set->files) {
    arena_reset(&scratch);
    Str text;
    if (!file->path.len || is_build_file(file->path) || file_set_read(&scratch, file, &text))
      continue;
    if (is_template(file->path, text)) map_add(arena, &fragments, file->path);
    if (!str_eq(builds.root, project_root(file->project))) surveyed_builds_forget(&builds);
    builds.root = project_root(file->project);
    for (Str name; (name = next_included_name(&text)).len;) {
      if (file_kind(name) > FILE_HOST_UNIT) continue;
      Str path = project_resolve_include(file->project, file->path, name, true);
      if (path.len && !surveyed_builds_find(&builds, path).is_listed)
        map_add(arena, &fragments, str_copy(arena, path));
    }
  }
  surveyed_builds_forget(&builds);
  arena_release(&scratch);
  return fragments;
}
