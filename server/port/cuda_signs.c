#include "port/cuda_signs.h"

#include "base/path.h"
#include "base/utf8.h"
#include "mappings/mappings.h"

bool is_prose_or_data(Str path) {
  Str ending = path_extension(path), name = path_name(path);
  return str_in(ending,
                "txt md markdown rst adoc org html htm css json csv tsv log tex bib svg dox "
                "TXT MD rtf lock") ||
         str_in(ending, "png jpg jpeg gif bmp ppm pgm raw bin pdf doc docx zip gz npy o obj a so "
                        "lib dll pyc d") ||
         str_in(ending, "prehip hipls-new edited orig rej bak swp patch diff") ||
         str_ends_with(path, STR("~")) ||
         str_in(name, "LICENSE COPYING NOTICE README CHANGELOG ChangeLog CHANGES NEWS AUTHORS "
                      "INSTALL TODO PKG-INFO METADATA") ||
         str_in(name, ".gitignore .gitattributes .gitmodules .clang-format .clang-tidy .DS_Store");
}

bool is_comment_line(Str line) {
  if (line.len && line.ptr[0] == '#') {
    Str rest = str_trim(str_skip(line, 1));
    return !str_starts_with(rest, STR("include")) && !str_starts_with(rest, STR("define"));
  }
  return str_starts_with(line, STR("//")) || str_starts_with(line, STR("/*")) ||
         str_starts_with(line, STR("* ")) || str_starts_with(line, STR("::")) ||
         str_starts_with(line, STR("dnl ")) || str_starts_with(line, STR("REM ")) ||
         str_starts_with(line, STR("rem "));
}

typedef struct {
  bool has_cuda_name, has_kernel, has_nvcc, has_hip;
} CudaSigns;

static bool is_renamed(Str name) {
  Mapping row;
  return mapping_may_have(NULL, name) && mapping_find(NULL, name, &row) &&
         !str_eq(row.hip, row.cuda);
}

/* Not `cub` or `thrust` alone, nor the environment variables that scripts set. */
static bool looks_like_api(Str word) {
  return word.len > 5 && (str_starts_with(word, STR("cu")) || str_starts_with(word, STR("nv")) ||
                          str_starts_with(word, STR("nccl")) ||
                          (str_starts_with(word, STR("CU")) && is_lower(word.ptr[2])));
}

static void note_word(CudaSigns *signs, Str word, Str before, Str after) {
  bool is_ending = str_ends_with(before, STR("."));
  if (str_starts_with(after, STR(".h")) && looks_like_api(word)) word.len += strlen(".h");
  signs->has_cuda_name |= (looks_like_api(word) && is_renamed(word)) ||
                          (str_is(word, "cuda") && str_starts_with(after, STR(".h>"))) ||
                          str_in(word, "cudafor");
  signs->has_kernel |= str_in(word, "__global__ __device__ __shared__");
  signs->has_nvcc |=
      str_in(word, "nvcc NVCC CudaCompile cuda_library cuda_binary CUDAExtension") ||
      /* as in a build's list of sources, or a Meson project's languages */
      (is_ending && str_is(word, "cu") && after.len && strchr("'\"", after.ptr[0])) ||
      (str_is(word, "cuda") &&
       (str_contains(before, STR("project(")) || str_contains(before, STR("add_languages("))));
  signs->has_hip |= str_in(word, "hipcc HIPCC hip_runtime amdclang");
}

static void note_line(CudaSigns *signs, Str line) {
  for (size_t at = 0, end; at < line.len; at = end + 1) {
    for (end = at; end < line.len && is_word_char(line.ptr[end]);) end++;
    if (end > at + 1 && !is_digit(line.ptr[at]))
      note_word(signs, str_slice(line, at, end), str_slice(line, 0, at), str_skip(line, end));
  }
}

/* Each sign of CUDA has one of these, and most files of data have none. */
static bool may_hold_sign(Str text) {
  return str_contains_ignoring_case(text, "cu") || str_contains_ignoring_case(text, "nv") ||
         str_contains(text, STR("nccl")) || str_contains(text, STR("__"));
}

bool text_holds_cuda(Str text) {
  enum { LONGEST_LINE = 4096 };
  if (!may_hold_sign(text)) return false;
  CudaSigns signs = {0};
  while (text.len) {
    Str line = str_trim(str_cut(&text, '\n'));
    if (line.len > LONGEST_LINE) line.len = LONGEST_LINE;
    if (!is_comment_line(line)) note_line(&signs, line);
  }
  /* Kernels are the same in HIP, and a script that knows both compilers has been ported. */
  return signs.has_cuda_name || ((signs.has_kernel || signs.has_nvcc) && !signs.has_hip);
}

bool is_other_language(Str path, Str text) {
  if (str_is(path_extension(path), "in")) path.len -= strlen(".in");
  Str ending = path_extension(path), start = str_trim(str_skip(text, utf8_bom_length(text)));
  if (str_starts_with(start, STR("#!")) || str_starts_with(start, STR("<"))) return true;
  if (str_in(ending,
             "py pyx pxd ipynb sh bash bat cmd ps1 pl rb lua jl r R m4 ac am bzl bazel build "
             "yml yaml toml json md rst") ||
      str_in(ending, "f F f90 F90 cuf CUF java rs go cs js ts sln vcxproj props ptx cl glsl hlsl "
                     "pro pri gradle tex html"))
    return true;
  bool has_code = str_find_char(text, ';') != STR_NPOS || str_contains(text, STR("#include")) ||
                  str_contains(text, STR("#define")) || str_contains(text, STR("__"));
  return !has_code && text_holds_cuda(text);
}
