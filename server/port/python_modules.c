#include "port/python_modules.h"

#include "buildfiles/python/modules.h"
#include "model/parsed_file.h"

Map python_inlined_names(Arena *arena, const FileSet *file_set) {
  Map names = {0};
  VEC_EACH (const FileSetItem, file, &file_set->files) {
    Str text;
    if (!is_python_module(file->path) || file_set_read(arena, file, &text) ||
        !str_contains(text, STR("load_inline")))
      continue;
    for (size_t start = 0, at = 0; at < text.len; at++) {
      char c = text.ptr[at];
      if (is_word_char(c) || c == '.' || c == '-') continue;
      Str name = str_slice(text, start, at);
      if ((c == '"' || c == '\'') && is_source_path(name)) map_add(arena, &names, name);
      start = at + 1;
    }
  }
  return names;
}
