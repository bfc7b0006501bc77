#include "project/toolchain/installed_gpus.h"

#include "project/files/files.h"

#define GPU_NODES "/sys/class/kfd/kfd/topology/nodes"

/* The kernel gives 90010 for gfx90a, and 0 for a CPU. */
StrVec installed_gpus(Arena *arena) {
  StrVec gpus = {0};
  Str properties, key = STR("gfx_target_version ");
  for (int node = 0;
       file_read(arena, str_format(arena, GPU_NODES "/%d/properties", node), &properties) == 0;
       node++) {
    size_t at = str_find(properties, key);
    unsigned long number = at == STR_NPOS ? 0 : strtoul(properties.ptr + at + key.len, NULL, 10);
    Str name = str_format(arena, "gfx%lu%lx%lx", number / 10000, number / 100 % 100, number % 100);
    if (number && !strvec_contains(&gpus, name)) VEC_PUSH(arena, &gpus, name);
  }
  return gpus;
}

bool rocm_knows_gpu(Arena *arena, Str folder, Str name) {
  if (folder.len == 0 || !str_starts_with(name, STR("gfx"))) return false;
  Str number = str_skip(name, strlen("gfx"));
  for (size_t at = 0; at < number.len; at++)
    if (!is_word_char(number.ptr[at]) && number.ptr[at] != '-') return false;
  const char *places[] = {"amdgcn", "lib/llvm/amdgcn"};
  for (size_t i = 0; i < COUNT_OF(places); i++)
    if (file_info(str_format(arena, "%.*s/%s/bitcode/oclc_isa_version_%.*s.bc", STR_ARG(folder),
                             places[i], STR_ARG(number)))
            .type == FILE_REGULAR)
      return true;
  return false;
}
