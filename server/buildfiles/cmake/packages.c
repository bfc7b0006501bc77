/* find_package(), and the commands of the old FindCUDA module. */
#include "buildfiles/cmake/cmake.h"

typedef struct {
  const char *names, *advice;
} Advice;

static const Advice OTHER_PACKAGES[] = {
    {"Thrust thrust", "use find_package(rocthrust) and roc::rocthrust"},
    {"CUB cub", "use find_package(hipcub) and hip::hipcub"},
    {"CCCL cccl", "use the packages rocthrust and hipcub, and libhipcxx for <cuda/std/...>"},
    {"libcudacxx", "the nearest is libhipcxx"},
    {"NCCL nccl", "use find_package(rccl) and roc::rccl, which has the same API"},
    {"CUDNN cuDNN cudnn", "the nearest is find_package(miopen), which is another API"},
    {"NvidiaCutlass CUTLASS cutlass", "the nearest is Composable Kernel, which is another API"},
    {"cutensor CUTENSOR cuTENSOR", "use find_package(hiptensor) and hiptensor::hiptensor"},
    {"TensorRT", "the nearest is MIGraphX, which is another API"},
    {"OptiX", "the nearest is HIP RT, which is another API"},
    {"AMGX AmgX amgx", "the nearest is rocALUTION, which is another API"},
};

static const Advice OLD_COMMANDS[] = {
    {"cuda_compile cuda_wrap_srcs", "add the sources to a target, with LANGUAGE HIP"},
    {"cuda_compile_ptx cuda_compile_cubin cuda_compile_fatbin",
     "build a code object in a custom command, with --cuda-device-only"},
    {"cuda_select_nvcc_arch_flags cuda_detect_installed_gpus",
     "set CMAKE_HIP_ARCHITECTURES instead"},
    {"cuda_find_library_local_first", "find the library's ROCm package instead"},
    {"cuda_build_clean_target", "remove it"},
};

static void check_toolkit(CMake *self) {
  Script *script = self->script;
  Range range = self->command->arguments.items[0].inner;
  size_t count = self->command->arguments.len;
  bool is_old_module = str_is(argument_text(self, 0), "CUDA");
  Fix *fix = script_rename(script, &rule_build_library, range, STR("hip"));
  /* CUDA's version and components mean nothing to HIP's package. */
  for (size_t i = 1; i < count; i++)
    if (!str_in(argument_text(self, i), "REQUIRED QUIET GLOBAL")) delete_arguments(self, fix, i, 1);
  if (!command_is(self, "find_package")) return;
  require_package_path(script, fix);
  map_put(script->arena, &script->packages, STR("hip"), script->current);
  if (is_old_module && find_argument(self, 1, "REQUIRED") < count)
    add_line_after(self, fix, "enable_language(HIP)");
  else if (is_old_module)
    add_line_after(self, fix, "if(hip_FOUND)\n  enable_language(HIP)\nendif()");
}

static void check_package(CMake *self) {
  Str name = argument_text(self, 0);
  if (str_in(name, "CUDA CUDAToolkit")) check_toolkit(self);
  for (size_t i = 0; i < COUNT_OF(OTHER_PACKAGES); i++)
    if (str_in(name, OTHER_PACKAGES[i].names))
      script_report(self->script, &rule_build_library, SEVERITY_ERROR,
                    self->command->arguments.items[0].inner, "%.*s is NVIDIA's: %s", STR_ARG(name),
                    OTHER_PACKAGES[i].advice);
}

static Fix *rename_command(CMake *self, Str name) {
  return script_rename(self->script, &rule_build_language, self->command->name_range, name);
}

/* Ends the command at OPTIONS, so that the flags after it fill a variable and get their own fixes.
 */
static bool split_off_options(CMake *self, Fix *fix) {
  Script *script = self->script;
  size_t count = self->command->arguments.len, options = find_argument(self, 1, "OPTIONS");
  if (options == count) return false;
  const Argument *arguments = self->command->arguments.items;
  size_t configuration = find_argument(self, options, "DEBUG RELEASE MINSIZEREL RELWITHDEBINFO");
  if (configuration < count)
    script_report(script, &rule_build_flag, SEVERITY_ERROR, arguments[configuration].inner,
                  "Only FindCUDA reads this: move the flags after it to CMAKE_HIP_FLAGS_%.*s",
                  STR_ARG(argument_text(self, configuration)));
  Range range = arguments[options].range;
  Range gap = {arguments[options - 1].range.end, range.start};
  if (str_trim(script_text(script, gap)).len == 0) range.start = gap.start;
  Str indent = line_indent(script->text, script->current->range.start);
  fix_replace(script->arena, fix, range,
              str_format(script->arena, ")\n%.*sset(HIP_OPTIONS", STR_ARG(indent)));
  return true;
}

/* FindCUDA linked the runtime, and passed CUDA_NVCC_FLAGS, unasked. */
static void check_target(CMake *self) {
  Fix *fix = rename_command(self, str_skip(self->command->name, strlen("cuda_")));
  Str target = argument_spelling(self, 0);
  bool has_options = split_off_options(self, fix);
  add_line_after(self, fix, "target_link_libraries(%.*s %.*s%ship::host)", STR_ARG(target),
                 STR_ARG(self->link_keyword), self->link_keyword.len ? " " : "");
  add_line_after(self, fix, "string(REPLACE \";\" \" \" HIP_OPTIONS \"${CUDA_NVCC_FLAGS}%s\")",
                 has_options ? ";${HIP_OPTIONS}" : "");
  add_line_after(
      self, fix,
      "target_compile_options(%.*s PRIVATE \"SHELL:$<$<COMPILE_LANGUAGE:HIP>:${HIP_OPTIONS}>\")",
      STR_ARG(target));
}

static void check_library_command(CMake *self, Str package, const char *target) {
  Script *script = self->script;
  Fix *fix = rename_command(self, STR("target_link_libraries"));
  Range range = self->command->arguments.items[0].range;
  fix_insert(script->arena, fix, range.end,
             str_format(script->arena, " %.*s%s%s", STR_ARG(self->link_keyword),
                        self->link_keyword.len ? " " : "", target));
  require_package(script, fix, package);
}

/* A search for a header of NVIDIA's, as in FindNCCL.cmake. */
static void check_header_search(CMake *self) {
  Script *script = self->script;
  size_t end = find_argument(self, 1, "PATHS HINTS PATH_SUFFIXES DOC");
  for (size_t i = 1; i < end; i++) {
    Range range = self->command->arguments.items[i].inner;
    const Mapping *row = find_row(script->arena, script->cx->options, argument_text(self, i));
    if (!row || row->kind != MAPPING_HEADER || str_eq(row->hip, row->cuda)) continue;
    if (row->hip.len && row->fit != FIT_OTHER_API)
      require_package_path(script, script_rename(script, &rule_build_path, range, row->hip));
    else
      script_report(script, &rule_build_path, SEVERITY_ERROR, range, "ROCm has no %.*s. %.*s",
                    STR_ARG(row->cuda), STR_ARG(row->note));
  }
}

void cmake_check_packages(CMake *self) {
  if (self->command->arguments.len == 0) return;
  if (command_is(self, "find_package find_dependency")) check_package(self);
  if (command_is(self, "find_path find_file")) check_header_search(self);
  if (!str_starts_with(self->command->name, STR("cuda_"))) return;
  if (command_is(self, "cuda_add_executable cuda_add_library")) check_target(self);
  if (command_is(self, "cuda_include_directories"))
    rename_command(self, STR("include_directories"));
  if (command_is(self, "cuda_add_cublas_to_target"))
    check_library_command(self, STR("hipblas"), "roc::hipblas");
  if (command_is(self, "cuda_add_cufft_to_target"))
    check_library_command(self, STR("hipfft"), "hip::hipfft");
  for (size_t i = 0; i < COUNT_OF(OLD_COMMANDS); i++)
    if (command_is(self, OLD_COMMANDS[i].names))
      script_report(self->script, &rule_build_language, SEVERITY_ERROR, self->command->name_range,
                    "%s is FindCUDA's, and a HIP build lacks it: %s", self->command->name.ptr,
                    OLD_COMMANDS[i].advice);
}
