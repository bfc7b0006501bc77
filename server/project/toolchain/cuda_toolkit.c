#include "project/toolchain/cuda_toolkit.h"

#include "base/path.h"
#include "project/files/files.h"

static bool has_file(Arena *arena, Str folder, const char *name) {
  return file_info(path_resolve(arena, folder, str_from(name))).type == FILE_REGULAR;
}

Str cuda_toolkit_find(Arena *arena, const Settings *settings) {
  const char *named = settings->cuda_path.len ? settings->cuda_path.ptr : NULL;
  const char *places[] = {named, getenv("CUDA_HOME"), "/usr/local/cuda", "/opt/cuda", "/usr"};
  for (size_t i = 0; i < (named ? 1 : COUNT_OF(places)); i++) {
    if (!places[i] || !*places[i]) continue;
    Str folder = path_resolve(arena, current_folder(arena), str_from(places[i]));
    if (has_file(arena, folder, "include/cuda_runtime.h")) return folder;
  }
  return STR("");
}

Version cuda_toolkit_version(Arena *arena, Str folder) {
  Str header, definition = STR("define CUDART_VERSION");
  if (file_read(arena, path_resolve(arena, folder, STR("include/cuda_runtime_api.h")), &header) < 0)
    return 0;
  size_t at = str_find(header, definition);
  long number = at == STR_NPOS ? 0 : strtol(header.ptr + at + definition.len, NULL, 10);
  return number > 0 && number < 100000 ? VERSION(number / 1000, number % 1000 / 10) : 0;
}

bool is_cuda_include_folder(Arena *arena, Str folder) {
  return has_file(arena, folder, "crt/host_defines.h") ||
         (str_is(path_name(folder), "cccl") && has_file(arena, folder, "../crt/host_defines.h"));
}
