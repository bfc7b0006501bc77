/* Runs the checks over a CMake file, and what they share. */
#include "base/path.h"
#include "buildfiles/cmake/cmake.h"
#include "buildfiles/languages.h"

Str referenced_variable(Str argument) {
  if (!str_starts_with(argument, STR("${")) || str_find_char(argument, '}') != argument.len - 1)
    return STR("");
  return str_slice(argument, 2, argument.len - 1);
}

Str written_variable(const CMake *self, size_t *first_value) {
  size_t first = self->command->first_value;
  if (first && first_value) *first_value = first;
  return first ? argument_text(self, first - 1) : STR("");
}

void delete_arguments(CMake *self, Fix *fix, size_t first, size_t count) {
  for (size_t i = first; i < first + count; i++) {
    Range range = self->command->arguments.items[i].range;
    words_replace(self->script, fix, &(Word){range, range}, 1, &(StrVec){0});
    script_claim(self->script, range);
  }
}

void delete_command(CMake *self, Fix *fix) {
  Script *script = self->script;
  Range range = script->current->range;
  if (script_keeps_both(script, script->current))
    fix_replace(script->arena, fix, range, STR("# A HIP build needs nothing here."));
  else
    fix_delete(script->arena, fix, script->text, range);
  script_claim(script, range);
}

void add_line_after(CMake *self, Fix *fix, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  script_add_after(self->script, fix, self->script->current,
                   str_vformat(self->script->arena, format, arguments));
  va_end(arguments);
}

void require_platform_macro(CMake *self, Fix *fix) {
  if (self->defines_platform) return;
  if (command_is(self, "target_include_directories")) {
    if (self->header_scope.len == 0)
      self->header_scope = argument_text(self, find_argument(self, 1, "PUBLIC INTERFACE"));
    if (self->header_scope.len == 0) self->header_scope = STR("PRIVATE");
    add_line_after(self, fix, "target_compile_definitions(%.*s %.*s __HIP_PLATFORM_AMD__)",
                   STR_ARG(argument_spelling(self, 0)), STR_ARG(self->header_scope));
  } else if (command_is(self, "include_directories cuda_include_directories") ||
             (!command_is(self, "foreach") && written_variable(self, NULL).len)) {
    add_line_after(self, fix, "add_compile_definitions(__HIP_PLATFORM_AMD__)");
  }
}

/* Projects keep copies of CMake's own modules for CUDA, which a HIP build never loads. */
static bool is_cuda_module(Str path) {
  Str name = path_name(path);
  return str_starts_with(name, STR("FindCUDA")) ||
         str_is(path_name(path_folder(path)), "FindCUDA") ||
         str_in(name, "FindHIP.cmake run_nvcc.cmake select_compute_arch.cmake");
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
  CMake self = {script};
  cmake_survey(&self, commands);
  for (size_t i = 0; i < commands->len; i++) {
    self.command = &commands->items[i];
    script->current = &script->statements.items[i];
    self.header_scope = STR("");
    if (self.command->names_toolkit) check_hip_platform(script);
    bool is_guarded =
        str_contains(script_text(script, script->current->condition), STR(VENDOR_SWITCH " AND"));
    if (script->current->vendor == VENDOR_NVIDIA || is_guarded) continue;
    note_found_package(&self);
    cmake_check_packages(&self);
    cmake_check_language(&self);
    if (self.command->names_toolkit) cmake_check_settings(&self);
    cmake_check_sources(&self);
    cmake_check_words(&self);
    if (self.command->names_toolkit) cmake_check_variables(&self);
  }
}
