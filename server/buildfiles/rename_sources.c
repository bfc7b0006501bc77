/* Follows the renaming of .cu files to .hip. */
#include "base/path.h"
#include "buildfiles/languages.h"
#include "edits/hipls_comments.h"

static bool is_name_char(char c) {
  return is_word_char(c) || c == '-' || c == '.' || c == '/' || c == '+' ||
         (unsigned char)c >= 0x80;
}

/* Also in what is made from such a file, as with x.cu.o; but x.cu.in is another file. */
static bool ends_name(Str rest) {
  if (rest.len == 0 || (!is_word_char(rest.ptr[0]) && rest.ptr[0] != '.'))
    return !str_starts_with(rest, STR("*"));
  size_t end = 1;
  while (end < rest.len && is_word_char(rest.ptr[end])) end++;
  return str_in(str_slice(rest, 0, end), ".o .obj .d .lo");
}

static bool stays(Arena *arena, Str path, Str text, uint32_t dot, const Renaming *renaming) {
  uint32_t start = dot;
  while (start && is_name_char(text.ptr[start - 1])) start--;
  if (!renaming || start == dot) return false;
  Str name = str_slice(text, start, dot + 3), before = str_slice(text, 0, start);
  if (str_ends_with(before, STR("${CMAKE_CURRENT_SOURCE_DIR}")) ||
      str_ends_with(before, STR("${CMAKE_CURRENT_LIST_DIR}")))
    name = str_skip(name, 1);
  else if (start && strchr("})*%", text.ptr[start - 1]))
    return false;
  return renaming->stays(renaming->self, path_resolve(arena, path_folder(path), name));
}

Patch build_file_rename_sources(Arena *arena, Str path, Str text, const Renaming *renaming) {
  Source *source;
  const void *syntax;
  BuildKind kind = build_file_kind(path);
  script_read(arena, kind, text, &source, &syntax);
  Patch patch = {0};
  for (size_t from = 0, at; (at = str_find(str_skip(text, from), STR(".cu"))) != STR_NPOS;
       from += at + 3) {
    uint32_t dot = (uint32_t)(from + at);
    Str rest = str_skip(text, dot + 3);
    bool is_attribute = kind == BUILD_PYTHON && (rest.len == 0 || !strchr("\"'$", rest.ptr[0]));
    if (ends_name(rest) && !is_attribute && !comment_at(source, dot) &&
        !stays(arena, path, text, dot, renaming))
      VEC_PUSH(arena, &patch.edits, (TextEdit){{dot + 1, dot + 3}, STR("hip")});
  }
  return patch;
}
