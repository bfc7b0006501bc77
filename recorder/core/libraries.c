#include "recorder/core/libraries.h"

#include "base/path.h"

#include <dlfcn.h>
#include <execinfo.h>

enum { MOST_FRAMES = 24 };

static bool is_library_code(const void *address) {
  static const char *const PREFIXES[] = {
      "libcublas",    "libcudnn",    "libcufft",     "libcurand",    "libcusolver",
      "libcusparse",  "libcutensor", "libnccl",      "libnpp",       "libnvjpeg",
      "libhipblas",   "libhipfft",   "libhiprand",   "libhipsolver", "libhipsparse",
      "libhiptensor", "libMIOpen",   "librccl",      "librocblas",   "librocfft",
      "librocjpeg",   "librocrand",  "librocsolver", "librocsparse"};
  Dl_info info;
  if (!dladdr(address, &info)) return false;
  for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
    if (str_starts_with(path_name(str_from(info.dli_fname)), str_from(PREFIXES[i]))) return true;
  return false;
}

bool called_from_library(Arena *arena, Map *known) {
  static const bool ANSWERS[] = {false, true};
  void *frames[MOST_FRAMES];
  int count = backtrace(frames, MOST_FRAMES);
  for (int i = 0; i < count; i++) {
    Str key = {(const char *)&frames[i], sizeof frames[i]};
    const bool *answer = map_get(known, key);
    if (!answer) {
      answer = &ANSWERS[is_library_code(frames[i])];
      map_put(arena, known, str_copy(arena, key), (void *)answer);
    }
    if (*answer) return true;
  }
  return false;
}

bool is_library_kernel(Str name) {
  return str_contains(name, STR("::")) && str_in(str_cut(&name, ':'), "cub hipcub rocprim thrust");
}
