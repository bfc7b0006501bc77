#include "compiler/pool/dependencies.h"

#include "project/files/files.h"

uint64_t dependency_state(Str path) {
  FileInfo info = file_info(path);
  if (info.type == FILE_MISSING) return STATE_MISSING;
  if (info.type == FILE_REGULAR || str_ends_with(path, STR("/"))) return info.stamp;
  return info.type == FILE_FOLDER ? STATE_FOLDER : STATE_SPECIAL;
}

void dependency_add(StrBuf *list, Dependency dependency) {
  strbuf_add(list, (Str){(const char *)&dependency.state, sizeof dependency.state});
  strbuf_add(list, dependency.path);
  strbuf_add_char(list, '\0');
}

bool dependency_next(Str *list, Dependency *dependency) {
  if (list->len <= sizeof dependency->state) return false;
  memcpy(&dependency->state, list->ptr, sizeof dependency->state);
  *list = str_skip(*list, sizeof dependency->state);
  dependency->path = str_cut(list, '\0');
  return true;
}
