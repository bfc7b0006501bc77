#include "rules/conditionals/choose_branch.h"
#include "rules/conditionals/execution_space_macros.h"

const Rule rule_arch_guard = {
    .code = "arch-guard",
    .summary = "An `#if` on `__CUDA_ARCH__` goes another way on AMD.",
    .explanation =
        "HIP leaves `__CUDA_ARCH__` undefined, so it counts as 0: a kernel's body vanishes,\n"
        "or a fallback for ancient GPUs comes back. The fix keeps the condition and adds\n"
        "HIP's own macro to it.\n\n"
        "A mere `#ifdef` gets `__HIP_DEVICE_COMPILE__`, which is safe. For a comparison, AMD\n"
        "is sent where an sm_80 GPU goes. If that branch holds something that cannot be\n"
        "ported, AMD is sent to the best other one, and the findings in the branch that it\n"
        "avoids become hints. If the only other branch is a stub, there is no fix. An `#if`\n"
        "that already mentions HIP is left alone.\n"
        "\n"
        "Clang parses host and device code in both of its passes. So a branch that only\n"
        "device code needs is opened to both, with `__HIPCC__`, unless it uses something that\n"
        "the device pass alone sees. Where the host's branch has macros of plain bit\n"
        "arithmetic in place of intrinsics, AMD stays with those. A function that is\n"
        "`__device__` in the device pass alone becomes `__host__ __device__` in both, and a\n"
        "function with a version for each pass becomes two overloads.",
    .before = "__global__ void deposit(double *bins, const double *weights) {\n"
              "#if __CUDA_ARCH__ >= 600\n"
              "  atomicAdd(bins, weights[threadIdx.x]);\n"
              "#endif\n"
              "}\n",
    .after = "#if __CUDA_ARCH__ >= 600 || defined(__HIPCC__)\n"
             "  atomicAdd(bins, weights[threadIdx.x]);\n"
             "#endif\n",
    .check = check_guards,
    .record_facts = spaces_record_facts,
};
