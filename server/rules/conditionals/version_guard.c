#include "edits/rule.h"

/* Found by check_guards(). */
const Rule rule_version_guard = {
    .code = "version-guard",
    .summary = "An `#if` on the CUDA version goes another way on AMD.",
    .explanation =
        "`CUDART_VERSION`, `CUDA_VERSION` and `__CUDACC_VER_MAJOR__` are undefined in HIP, so\n"
        "they count as 0. `HIP_VERSION` is on another scale, and renaming to it would make\n"
        "every test true. The fix sends AMD where CUDA 12.6 goes or, if that branch uses what\n"
        "your ROCm lacks, where an older CUDA goes.",
    .before = "#include <cuda_runtime.h>\n"
              "cudaError_t release(void *block, cudaStream_t stream) {\n"
              "#if CUDART_VERSION >= 11020\n"
              "  return cudaFreeAsync(block, stream);\n"
              "#else\n"
              "  return cudaFree(block);\n"
              "#endif\n"
              "}\n",
    .after = "#if CUDART_VERSION >= 11020 || defined(__HIP_PLATFORM_AMD__)\n"
             "  return hipFreeAsync(block, stream);\n",
};
