/* find_package(), and the commands of the old FindCUDA module. */
#include "buildfiles/cmake/checks.h"
#include "mappings/lists/findcuda_commands.h"
#include "mappings/lists/nvidia_cmake_packages.h"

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
  if (is_old_module) add_nvcc_defaults(self, fix);
}

static void check_package(CMake *self) {
  Str name = argument_text(self, 0);
  if (self->script->has_module && str_in(name, "CUDA CUDAToolkit Thrust CUB CCCL")) return;
  if (str_in(name, "CUDA CUDAToolkit")) check_toolkit(self);
  for (size_t i = 0; i < COUNT_OF(NVIDIA_CMAKE_PACKAGES); i++)
    if (str_is_among(name, NVIDIA_CMAKE_PACKAGES[i].names))
      script_report(self->script, &rule_build_library, SEVERITY_ERROR,
                    self->command->arguments.items[0].inner, "%.*s is an NVIDIA package. %s",
                    STR_ARG(name), NVIDIA_CMAKE_PACKAGES[i].advice);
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
                  "Only the FindCUDA module reads this keyword. Move the flags after it to "
                  "CMAKE_HIP_FLAGS_%.*s.",
                  STR_ARG(argument_text(self, configuration)));
  Range range = arguments[options].range;
  Range gap = {arguments[options - 1].range.end, range.start};
  if (str_trim(script_text(script, gap)).len == 0) range.start = gap.start;
  Str indent = line_indent(script->text, script->current->range.start);
  fix_replace(script->arena, fix, range,
              str_format(script->arena, ")\n%.*sset(HIP_OPTIONS", STR_ARG(indent)));
  return true;
}

/* FindCUDA linked the runtime, and passed CUDA_NVCC_FLAGS, by itself. */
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
                    STR_ARG(row->cuda),
                    STR_ARG(row->note.len ? row->note : STR("Remove this search.")));
  }
}

void cmake_check_packages(CMake *self) {
  if (self->command->arguments.len == 0) return;
  if (command_is(self, "find_package find_dependency")) check_package(self);
  if (command_is(self, "find_path find_file")) check_header_search(self);
  if (!str_starts_with(self->command->name, STR("cuda_"))) return;
  if (self->script->has_module &&
      !command_is(self, "cuda_compile_ptx cuda_compile_cubin "
                        "cuda_compile_fatbin cuda_find_library_local_first"))
    return;
  if (command_is(self, "cuda_add_executable cuda_add_library")) check_target(self);
  if (command_is(self, "cuda_include_directories"))
    rename_command(self, STR("include_directories"));
  if (command_is(self, "cuda_add_cublas_to_target"))
    check_library_command(self, STR("hipblas"), "roc::hipblas");
  if (command_is(self, "cuda_add_cufft_to_target"))
    check_library_command(self, STR("hipfft"), "hip::hipfft");
  for (size_t i = 0; i < COUNT_OF(FINDCUDA_COMMANDS); i++)
    if (str_is_among(self->command->name, FINDCUDA_COMMANDS[i].names))
      script_report(self->script, &rule_build_language, SEVERITY_ERROR, self->command->name_range,
                    "%s belongs to the FindCUDA module, which a HIP build does not load. %s",
                    self->command->name.ptr, FINDCUDA_COMMANDS[i].advice);
}
