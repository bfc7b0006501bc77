/* The pages of the rules for build files. Their checks are in server/buildfiles. */
#include "edits/rule.h"

const Rule rule_build_language = {
    .code = "build-language",
    .summary = "CMake is told to build CUDA.",
    .explanation =
        "From 3.21 on, CMake has HIP as a language, with the same variables, properties and\n"
        "generator expressions as CUDA. It takes only `.hip` files for HIP by itself, so each "
        "`.cu`\n"
        "file needs `LANGUAGE HIP`. The commands of the old FindCUDA module become plain ones.",
    .before = "project(saxpy LANGUAGES CXX CUDA)\n"
              "set(CMAKE_CUDA_STANDARD 17)\n"
              "add_executable(saxpy main.cpp kernel.cu)\n",
    .after = "project(saxpy LANGUAGES CXX HIP)\n"
             "set(CMAKE_HIP_STANDARD 17)\n"
             "add_executable(saxpy main.cpp kernel.cu)\n"
             "set_source_files_properties(kernel.cu PROPERTIES LANGUAGE HIP)\n",
    .example_language = "cmake",
};

const Rule rule_build_compiler = {
    .code = "build-compiler",
    .summary = "The build runs nvcc, another of NVIDIA's programs, or tests CUDA's version.",
    .explanation =
        "`hipcc` takes the place of `nvcc`, and reads `.cu` files as HIP. NVIDIA's other programs\n"
        "print other things than ROCm's, and CUDA's versions are not ROCm's: port those by hand.",
    .before = "NVCC = nvcc\n",
    .after = "NVCC = hipcc\n",
    .example_language = "make",
};

const Rule rule_build_arch = {
    .code = "build-arch",
    .summary = "The build names NVIDIA GPUs.",
    .explanation =
        "The fix writes the GPUs that the port is for: those of `--arch` or of `arch` in\n"
        "`.hipls.json`. AMD code runs on exactly the GPUs that it was compiled for. On any other,\n"
        "the first launch fails with an error.",
    .before = "NVCCFLAGS = -gencode arch=compute_80,code=sm_80\n",
    .after = "NVCCFLAGS = --offload-arch=gfx90a --offload-arch=gfx1100\n",
    .example_language = "make",
};

const Rule rule_build_arch_macro = {
    .code = "build-arch-macro",
    .summary = "A macro carries NVIDIA's compute capability into the sources.",
    .explanation =
        "Unlike `__CUDA_ARCH__`, a macro that the build defines keeps its value on AMD, and so\n"
        "still switches on the code for NVIDIA's newer GPUs. PyTorch reports a capability for AMD\n"
        "GPUs as well, so a build that detects it fares no better. The message says where the\n"
        "macro's `#if` arms hold, include or call inline PTX. Port that code, or define a value\n"
        "that selects the portable paths.",
    .before = "CPPFLAGS += -DMIN_GPU_ARCH=80\n",
    .example_language = "make",
};

const Rule rule_build_flag = {
    .code = "build-flag",
    .summary = "A flag is nvcc's own.",
    .explanation =
        "Clang has another spelling for most, and needs none for the rest. `--use_fast_math`\n"
        "becomes the three flags that allow the same shortcuts, on the device alone. Flags that\n"
        "`-Xcompiler` kept for the host now reach the device too, so `-Ofast` and `-ffast-math`\n"
        "go behind `-Xarch_host`.",
    .before = "NVCCFLAGS = -O3 -lineinfo --extended-lambda -Xcompiler -fPIC,-Wall\n",
    .after = "NVCCFLAGS = -O3 -gline-tables-only -fPIC -Wall\n",
    .example_language = "make",
};

const Rule rule_build_library = {
    .code = "build-library",
    .summary = "The build links one of NVIDIA's libraries, or looks for its package.",
    .explanation =
        "The link names come from the mapping tables. In CMake each of ROCm's libraries is a\n"
        "package of its own, so the fix adds its `find_package`. A library whose nearest\n"
        "relative is another API has no fix.",
    .before = "find_package(CUDAToolkit REQUIRED)\n"
              "target_link_libraries(app PRIVATE CUDA::cudart CUDA::cublas)\n",
    .after = "list(APPEND CMAKE_PREFIX_PATH $ENV{ROCM_PATH} /opt/rocm)\n"
             "find_package(hip REQUIRED)\n"
             "find_package(hipblas REQUIRED)\n"
             "target_link_libraries(app PRIVATE hip::host roc::hipblas)\n",
    .example_language = "cmake",
};

const Rule rule_build_path = {
    .code = "build-path",
    .summary = "A path leads into NVIDIA's toolkit.",
    .explanation = "ROCm is in `/opt/rocm` unless `ROCM_PATH` says otherwise, and keeps its "
                   "libraries in `lib`.",
    .before = "LDFLAGS += -L/usr/local/cuda/lib64\n",
    .after = "ROCM_PATH ?= /opt/rocm\n"
             "\n"
             "LDFLAGS += -L$(ROCM_PATH)/lib\n",
    .example_language = "make",
};

const Rule rule_build_host_flags = {
    .code = "build-host-flags",
    .summary = "Files of the host's compiler need HIP's own flags.",
    .explanation =
        "HIP's headers stop with an error unless `__HIP_PLATFORM_AMD__` is defined, which only\n"
        "hipcc does by itself. `hipconfig --cpp_config` prints that macro and the folder of the\n"
        "headers. The fix defines `HIP_CPPFLAGS` from it, at the top of the Makefile.",
    .before = "CFLAGS += -I/usr/local/cuda/include\n",
    .after = "CFLAGS += $(HIP_CPPFLAGS)\n",
    .example_language = "make",
};
