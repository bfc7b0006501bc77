#include "compiler/units/cuda_stubs.h"

#include "base/strbuf.h"

/*
 * Every argument of a stub function takes a conversion, so that a function of the project's
 * with the same name wins whenever it fits.
 */
static const char BASICS[] =
    "#ifdef __CUDA__\n"
    "#define __CUDACC__ 1\n"
    "#define __host__ __attribute__((host))\n"
    "#define __device__ __attribute__((device))\n"
    "#define __global__ __attribute__((global))\n"
    "#define __shared__ __attribute__((shared))\n"
    "#define __constant__ __attribute__((constant))\n"
    "#else\n"
    "#define __host__\n#define __device__\n#define __global__\n#define __shared__\n"
    "#define __constant__\n"
    "#endif\n"
    "#define __managed__ __device__\n"
    "#define __forceinline__ inline\n"
    "#define __launch_bounds__(...)\n"
    "#define __align__(n) __attribute__((aligned(n)))\n"
    "#include <stddef.h>\n"
    "#define __hipls_vector(T, name) typedef struct { T x; } name##1; \\\n"
    "  typedef struct { T x, y; } name##2; typedef struct { T x, y, z; } name##3; \\\n"
    "  typedef struct { T x, y, z, w; } name##4;\n"
    "#ifdef __cplusplus\n"
    "#define __hipls_anywhere __host__ __device__\n"
    "struct __hipls_any {\n"
    "  template <class... T> __hipls_anywhere __hipls_any(T &&...);\n"
    "  template <class T> __hipls_anywhere operator T() const;\n"
    "  template <class T> __hipls_anywhere bool operator==(T) const;\n"
    "  template <class T> __hipls_anywhere bool operator!=(T) const;\n"
    "};\n"
    "#define __hipls_4 __hipls_any = 0, __hipls_any = 0, __hipls_any = 0, __hipls_any = 0\n"
    "#define __hipls_function(name) template <class...> __hipls_anywhere __hipls_any name( \\\n"
    "  __hipls_4, __hipls_4, __hipls_4, __hipls_4, __hipls_4, __hipls_4);\n"
    "#define __hipls_type(name) struct name : __hipls_any { using __hipls_any::__hipls_any; };\n"
    "#else\n"
    "#define __hipls_function(name) int name();\n"
    "#define __hipls_type(name) typedef long name;\n"
    "#endif\n";

static const char DEVICE_BASICS[] =
    "__hipls_vector(char, char) __hipls_vector(unsigned char, uchar) __hipls_vector(short, short)\n"
    "__hipls_vector(unsigned short, ushort) __hipls_vector(int, int) __hipls_vector(unsigned, "
    "uint)\n"
    "__hipls_vector(long long, longlong) __hipls_vector(unsigned long long, ulonglong)\n"
    "__hipls_vector(float, float) __hipls_vector(double, double)\n"
    "#ifdef __cplusplus\n"
    "struct dim3 { unsigned x, y, z; __hipls_anywhere dim3(unsigned = 1, unsigned = 1, unsigned = "
    "1); };\n"
    "#else\n"
    "typedef uint3 dim3;\n"
    "#endif\n"
    "#ifdef __CUDA__\n"
    "extern const __device__ uint3 threadIdx, blockIdx;\n"
    "extern const __device__ dim3 blockDim, gridDim;\n"
    "extern const __device__ int warpSize;\n"
    "int cudaConfigureCall(dim3, dim3, size_t = 0, __hipls_any = 0);\n"
    "int __cudaPushCallConfiguration(dim3, dim3, size_t = 0, __hipls_any = 0);\n"
    "__device__ int printf(const char *, const void * = 0);\n"
    "#endif\n";

static bool is_basic(Str name) {
  size_t stem = name.len - (name.len && is_digit(name.ptr[name.len - 1]));
  return str_in(name, "dim3 threadIdx blockIdx blockDim gridDim warpSize cudaConfigureCall") ||
         str_in(str_slice(name, 0, stem),
                "char uchar short ushort int uint longlong ulonglong float double");
}

static const char *declaration_form(const Mapping *row) {
  switch (row->kind) {
  case MAPPING_FUNCTION: return "__hipls_function(%.*s)\n";
  case MAPPING_TYPE: return "__hipls_type(%.*s)\n";
  case MAPPING_ENUMERATOR:
  case MAPPING_VARIABLE: return "enum { %.*s = __LINE__ };\n";
  case MAPPING_NAMESPACE: return "#ifdef __cplusplus\nnamespace %.*s {}\n#endif\n";
  default: return NULL;
  }
}

CudaStubs cuda_stubs_for(const UnitFiles *unit) {
  Arena *arena = unit->arena;
  CudaStubs self = {0};
  Map seen = {0};
  StrVec lines = {0};
  VEC_EACH (SourceFile *const, file, &unit->files)
    VEC_EACH (const NameUse, use, &(*file)->ported_file->analysis->names) {
      Str name = use->row->cuda;
      const char *form = declaration_form(use->row);
      if (!map_add(arena, &seen, name)) continue;
      if (use->row->kind == MAPPING_HEADER)
        VEC_PUSH(arena, &self.headers, name);
      else if (form && !is_basic(name) && str_find_char(name, ':') == STR_NPOS)
        VEC_PUSH(arena, &lines, str_format(arena, form, STR_ARG(name)));
    }
  /* Sorted, so that moving code about does not cost a new preamble. */
  VEC_SORT(&lines, compare_strs);
  StrBuf out = {arena};
  strbuf_format(&out, "%s%s", BASICS, unit->uses_gpu ? DEVICE_BASICS : "");
  VEC_EACH (const Str, line, &lines) strbuf_add(&out, *line);
  self.declarations = strbuf_str(&out);
  return self;
}
