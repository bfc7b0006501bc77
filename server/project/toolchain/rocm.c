#include "project/toolchain/rocm.h"

#include "base/path.h"
#include "project/files/files.h"

#include <stdlib.h>

bool is_rocm_folder(Arena *arena, Str folder) {
  return file_info(path_resolve(arena, folder, STR("include/hip"))).type == FILE_FOLDER;
}

Str rocm_find(Arena *arena) {
  const char *places[] = {getenv("ROCM_PATH"), getenv("HIP_PATH"), "/opt/rocm", "/usr"};
  for (size_t i = 0; i < COUNT_OF(places); i++) {
    if (!places[i] || !*places[i]) continue;
    Str folder = path_resolve(arena, current_folder(arena), str_from(places[i]));
    if (is_rocm_folder(arena, folder)) return folder;
  }
  return STR("");
}

static long defined_number(Str header, Str definition) {
  size_t at = str_find(header, definition);
  return at == STR_NPOS ? -1 : strtol(header.ptr + at + definition.len, NULL, 10);
}

Version rocm_version_in(Arena *arena, Str folder) {
  Str header;
  if (file_read(arena, path_resolve(arena, folder, STR("include/hip/hip_version.h")), &header) < 0)
    return 0;
  long major = defined_number(header, STR("define HIP_VERSION_MAJOR"));
  long minor = defined_number(header, STR("define HIP_VERSION_MINOR"));
  return major > 0 && major < 100 && minor >= 0 && minor < 100 ? VERSION(major, minor) : 0;
}

Str rocm_trusted(Arena *arena, const json_t *flags, Str configured) {
  Str named = str_from(json_string_value(json_object_get(flags, "rocmPath")));
  if (named.len) return named;
  return str_starts_with(configured, STR("/opt/rocm")) ? configured : rocm_find(arena);
}
