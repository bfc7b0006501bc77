#include "project/index/header_origin.h"

#include "base/path.h"
#include "buildfiles/buildfiles.h"
#include "buildfiles/python/modules.h"
#include "mappings/lists/external_headers.h"
#include "model/vendor_branches.h"
#include "project/files/files.h"
#include "project/files/walk.h"

bool is_standard_header(Str name) {
  return path_extension(name).len == 0 ||
         str_in(name,
                "assert.h complex.h ctype.h errno.h float.h limits.h math.h memory.h signal.h "
                "stdarg.h stddef.h stdint.h stdio.h stdlib.h string.h time.h unistd.h windows.h");
}

bool is_external_header(Arena *scratch, Str name) {
  Mapping row;
  if (is_standard_header(name) || is_hip_header(name) || mapping_find(NULL, name, &row))
    return true;
  for (size_t i = 0; i < COUNT_OF(EXTERNAL_HEADERS); i++) {
    Str known = EXTERNAL_HEADERS[i].name;
    bool is_prefix = !str_ends_with(known, STR(".h")) && name.len > known.len;
    if (str_eq_ignoring_case(is_prefix ? str_slice(name, 0, known.len) : name, known)) return true;
  }
  return file_info(path_resolve(scratch, STR("/usr/include"), name)).type == FILE_REGULAR;
}

static Str stem_of(Str path) {
  Str name = path_name(path);
  return str_cut(&name, '.');
}

static bool is_template(Str name) {
  return str_in(path_extension(name), "in hin cmakein template tmpl j2 proto fbs idl y yy l ll") ||
         str_contains(name, STR(".h.")) || str_contains(name, STR(".hpp.")) ||
         str_contains(name, STR(".cuh."));
}

static bool may_generate(Str name) {
  return !str_ends_with(name, STR(".prehip")) &&
         (is_template(name) || (is_build_file(name) && !is_python_module(name)) ||
          str_in(name, "configure configure.ac meson.build BUILD BUILD.bazel setup.py SConstruct"));
}

void build_outputs_adopt(Arena *arena, BuildOutputs *self, const StrVec *paths) {
  if (self->has_walked) return;
  self->has_walked = true;
  VEC_EACH (const Str, each, paths) {
    if (!may_generate(path_name(*each))) continue;
    Str path = str_copy(arena, *each);
    if (is_template(path_name(path)))
      map_add(arena, &self->templates, stem_of(path));
    else
      VEC_PUSH(arena, &self->build_files, path);
  }
}

void build_outputs_find(Arena *arena, BuildOutputs *self, Str root, const StrVec *excludes,
                        size_t most_entries) {
  if (self->has_walked) return;
  Arena scratch = {0};
  StrVec paths =
      walk_files(&scratch, &(Walk){root, excludes, may_generate, most_entries}, root, NULL);
  build_outputs_adopt(arena, self, &paths);
  arena_release(&scratch);
}

bool build_has_template(const BuildOutputs *self, Str header) {
  return map_get(&self->templates, stem_of(header)) != NULL;
}

bool build_may_generate(Arena *arena, BuildOutputs *self, Str header) {
  if (build_has_template(self, header)) return true;
  for (Str words = STR("config version export generated _gen .gen build .pb. .moc ui_"); words.len;)
    if (str_find_ignoring_case(header, str_cut(&words, ' ')) != STR_NPOS) return true;
  for (size_t i = 0; !self->has_read && i < self->build_files.len; i++) {
    Str text;
    if (file_read(arena, self->build_files.items[i], &text) == 0)
      VEC_PUSH(arena, &self->build_texts, text);
  }
  self->has_read = true;
  VEC_EACH (const Str, text, &self->build_texts)
    if (str_contains(*text, path_name(header))) return true;
  return false;
}
