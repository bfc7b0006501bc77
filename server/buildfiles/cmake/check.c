/* Runs the checks over a CMake file. */
#include "base/path.h"
#include "buildfiles/cmake/checks.h"
#include "buildfiles/toolchain/pretended_toolkit.h"

/* Projects keep copies of CMake's own modules for CUDA, which a HIP build never loads. */
static bool is_cuda_module(Str path) {
  Str name = path_name(path);
  return str_is(path_name(path_folder(path)), "FindCUDA") ||
         str_in(name, "FindCUDA.cmake FindCUDAToolkit.cmake FindHIP.cmake run_nvcc.cmake "
                      "select_compute_arch.cmake " CMAKE_MODULE_FILE);
}

static void note_found_package(CMake *self) {
  Script *script = self->script;
  if (command_is(self, "find_package find_dependency"))
    map_put(script->arena, &script->packages, argument_text(self, 0), script->current);
  if (str_is(written_variable(self, NULL), "CMAKE_PREFIX_PATH") &&
      str_contains_ignoring_case(script_text(script, script->current->range), "rocm"))
    map_put(script->arena, &script->packages, STR("CMAKE_PREFIX_PATH"), script->current);
}

void cmake_check(Script *script, const void *syntax) {
  const CMakeCommandVec *commands = syntax;
  if (is_cuda_module(script->cx->path)) return;
  CMake self = {script, commands};
  cmake_find_variable_uses(&self, commands);
  if (script->has_module) cmake_check_module_include(&self);
  for (size_t i = 0; i < commands->len; i++) {
    self.command = &commands->items[i];
    script->current = &script->statements.items[i];
    self.header_scope = STR("");
    if (self.command->names_toolkit) check_hip_platform(script);
    bool is_guarded =
        str_contains(script_text(script, script->current->condition), STR(VENDOR_SWITCH " AND"));
    if (script->current->vendor == VENDOR_NVIDIA || is_guarded) continue;
    if (script->has_module) {
      cmake_check_with_module(&self);
      continue;
    }
    note_found_package(&self);
    cmake_check_packages(&self);
    cmake_check_language(&self);
    if (self.command->names_toolkit) cmake_check_settings(&self);
    cmake_check_sources(&self);
    cmake_check_words(&self);
    if (self.command->names_toolkit) cmake_check_variables(&self);
  }
}
