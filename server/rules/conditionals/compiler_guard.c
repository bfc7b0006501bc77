#include "edits/rule.h"

/* Found by check_guards(). */
const Rule rule_compiler_guard = {
    .code = "compiler-guard",
    .summary = "An `#if` that tests for nvcc is false under HIP's compiler.",
    .explanation =
        "Qualifiers and kernels under `__CUDACC__` drop out of a HIP build. The fix also\n"
        "tests `__HIPCC__`. For `__NVCC__` it needs a review, as that macro often marks what\n"
        "only nvcc understands.",
    .before = "#ifdef __CUDACC__\n"
              "#define ANYWHERE __host__ __device__\n"
              "#else\n"
              "#define ANYWHERE\n"
              "#endif\n"
              "ANYWHERE int twice(int n) { return 2 * n; }\n"
              "__global__ void doubleAll(int *n) { *n = twice(*n); }\n",
    .after = "#if defined(__CUDACC__) || defined(__HIPCC__)\n"
             "#define ANYWHERE __host__ __device__\n",
};
