/* The folders of NVIDIA's toolkit. */
#include "buildfiles/toolchain/toolchain.h"

static bool is_path_char(char c) { return is_word_char(c) || c == '-' || c == '.' || c == '/'; }

/* After a flag, as in -I/usr/local/cuda, or at the start of a word. */
static bool starts_path(Str text, size_t offset) {
  if (offset == 0 || str_ends_with(str_slice(text, 0, offset), STR("-isystem"))) return true;
  char before = text.ptr[offset - 1];
  if (offset >= 2 && text.ptr[offset - 2] == '-' && is_upper(before)) return true;
  return !is_path_char(before) && before != ')' && before != '}';
}

size_t toolkit_root_length(Str text, size_t offset) {
  Str rest = str_skip(text, offset);
  size_t length = str_starts_with(rest, STR("/usr/local/cuda")) ? 15
                  : str_starts_with(rest, STR("/usr/lib/cuda")) ? 13
                  : str_starts_with(rest, STR("/opt/cuda"))     ? 9
                                                                : 0;
  if (length == 0 || !starts_path(text, offset)) return 0;
  Str version = str_skip(rest, length);
  if (str_starts_with(version, STR("-$(")) || str_starts_with(version, STR("-${"))) {
    for (length += 3; length < rest.len && is_word_char(rest.ptr[length]);) length++;
    return length < rest.len && (rest.ptr[length] == ')' || rest.ptr[length] == '}') ? length + 1
                                                                                     : 0;
  }
  if (version.len > 1 && (version.ptr[0] == '-' || version.ptr[0] == '/') &&
      is_digit(version.ptr[1]))
    for (length++; length < rest.len && (is_digit(rest.ptr[length]) || rest.ptr[length] == '.');)
      length++;
  return length == rest.len || rest.ptr[length] == '/' || !is_path_char(rest.ptr[length]) ? length
                                                                                          : 0;
}

bool is_toolkit_variable(Str name) {
  return str_in(
      name,
      "CUDA_HOME CUDA_PATH CUDA_ROOT CUDA_INSTALL_PATH CUDA_TOOLKIT_ROOT_DIR CUDATOOLKIT_HOME");
}

/* The offset after `/name`, if that is the next part of the path; else `at`. */
static uint32_t skip_folder(Str text, uint32_t at, const char *name) {
  uint32_t start = at;
  while (start < text.len && text.ptr[start] == '/') start++;
  uint32_t end = start;
  while (end < text.len && text.ptr[end] != '/' && is_path_char(text.ptr[end])) end++;
  return start > at && (!name || str_is(str_slice(text, start, end), name)) ? end : at;
}

void port_path_below_root(Script *script, Fix *fix, uint32_t offset, uint32_t limit) {
  Str text = str_slice(script->text, 0, limit);
  uint32_t start = skip_folder(text, offset, "targets");
  if (start > offset) start = skip_folder(text, start, NULL);
  uint32_t end = skip_folder(text, start, "lib64");
  if (end == start) end = skip_folder(text, start, "lib");
  bool is_libraries = end > start;
  if (is_libraries) end = skip_folder(text, end, "stubs");
  Str hip = is_libraries ? STR("/lib") : STR("");
  if (end == offset || script->claimed[offset] || str_eq(str_slice(text, offset, end), hip)) return;
  fix_replace(script->arena, fix, (Range){offset, end}, hip);
  script_claim(script, (Range){offset, end});
}

FixVec check_toolkit_paths(Script *script, Range range, Str root) {
  FixVec fixes = {0};
  Str text = str_slice(script->text, 0, range.end);
  for (uint32_t at = range.start; at < range.end; at++) {
    size_t length = text.ptr[at] == '/' && !script->claimed[at] ? toolkit_root_length(text, at) : 0;
    if (length == 0) continue;
    uint32_t end = at + (uint32_t)length;
    Fix *fix = script_rename(script, &rule_build_path, (Range){at, end}, root);
    port_path_below_root(script, fix, end, range.end);
    VEC_PUSH(script->arena, &fixes, fix);
  }
  return fixes;
}
