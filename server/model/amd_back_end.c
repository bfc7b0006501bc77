#include "model/amd_back_end.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "model/include_graph.h"

#define AMD_WORDS "hip rocm amd amdgpu"
#define AMD_LIBRARIES "composable_kernel ck_tile hipcub rocprim rocwmma"

/* "hip", "backend_ROCm" and "ggml-hip", but not "ship". */
static bool is_named_for_amd(Arena *arena, Str name) {
  if (str_in(name, AMD_LIBRARIES)) return true;
  StrBuf words = {arena};
  for (size_t i = 0; i < name.len; i++) {
    char letter = to_lower(name.ptr[i]);
    strbuf_add_char(&words, (char)(is_lower(letter) || is_digit(letter) ? letter : ' '));
  }
  for (Str rest = strbuf_str(&words); rest.len;) {
    Str word = str_cut(&rest, ' ');
    if (word.len && str_in(word, AMD_WORDS)) return true;
  }
  return false;
}

static bool has_cuda_source(const StrVec *paths, Str prefix) {
  for (size_t at = VEC_COUNT_BELOW(paths, &prefix, compare_strs);
       at < paths->len && str_starts_with(paths->items[at], prefix); at++)
    if (str_in(path_extension(paths->items[at]), "cu cuh")) return true;
  return false;
}

static bool has_cuda_names(FileModel *file) {
  VEC_EACH (const CudaName, name, &file->names)
    if (!str_eq(name->row->cuda, name->row->hip) && name->row->kind != MAPPING_FIELD) return true;
  for (size_t i = 0; i < file->summary->includes.len; i++) {
    const Mapping *row = cuda_header(file, i);
    if (row && !str_eq(row->cuda, row->hip)) return true;
  }
  return false;
}

bool is_in_amd_back_end(FileModel *file) {
  if (!file->index || !file->index->source_paths || str_in(path_extension(file->path), "cu cuh"))
    return false;
  for (Str folder = path_folder(file->path); folder.len > 1; folder = path_folder(folder)) {
    if (!is_named_for_amd(file->arena, path_name(folder))) continue;
    StrVec paths = file->index->source_paths(file->index->self);
    return !has_cuda_names(file) &&
           !has_cuda_source(&paths, str_slice(file->path, 0, folder.len + 1)) &&
           has_cuda_source(&paths, STR(""));
  }
  return false;
}
