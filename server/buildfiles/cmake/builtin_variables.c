/* The variables that CMake and its CUDA modules provide. */
#include "buildfiles/cmake/checks.h"
#include "mappings/lists/cmake_variables.h"

static bool is_version(Str name) {
  return str_in(
      name,
      "CUDA_VERSION CUDA_VERSION_MAJOR CUDA_VERSION_MINOR CUDA_VERSION_STRING CUDAToolkit_VERSION "
      "CUDAToolkit_VERSION_MAJOR CUDAToolkit_VERSION_MINOR CMAKE_CUDA_COMPILER_VERSION");
}

static void check_result(CMake *self, Range range, Str hip, uint32_t limit) {
  Script *script = self->script;
  Fix *fix = script_rename(
      script, str_is(hip, "hip_FOUND") ? &rule_build_library : &rule_build_path, range, hip);
  if (str_is(hip, "hip_FOUND")) return;
  if (str_starts_with(script_text(script, (Range){range.start, limit}), STR("CMAKE_")) &&
      script->current->role == ROLE_PLAIN)
    require_package(script, fix, STR("hip"));
  bool is_root = str_is(hip, "HIP_PACKAGE_PREFIX_DIR");
  if (is_root && range.end < limit) port_path_below_root(script, fix, range.end + 1, limit);
  if (str_is(hip, "hip_INCLUDE_DIRS") ||
      (is_root &&
       str_starts_with(script_text(script, (Range){range.end, limit}), STR("}/include"))))
    require_platform_macro(self, fix);
}

static bool is_comparison(Str word) {
  if (str_starts_with(word, STR("VERSION_"))) word = str_skip(word, strlen("VERSION_"));
  return str_in(word, "LESS GREATER EQUAL LESS_EQUAL GREATER_EQUAL IN_LIST");
}

/* Whether the command takes the list apart, or compares its items, as it would with numbers. */
static bool computes_with_items(const CMake *self, size_t index, bool is_bare) {
  if (command_is(self, "list")) return !str_in(argument_text(self, 0), "REMOVE_DUPLICATES LENGTH");
  if (self->script->current->condition.end)
    return is_comparison(argument_text(self, index - 1)) ||
           is_comparison(argument_text(self, index + 1));
  /* A function of the project's that takes the name fills it. */
  return command_is(self, "foreach math") ||
         (is_bare && !command_is(self, "set unset mark_as_advanced set_property get_property"));
}

static void check_language_variable(CMake *self, Range range, size_t index) {
  Script *script = self->script;
  Str name = script_text(script, range);
  Str hip = str_concat(script->arena, STR("CMAKE_HIP_"), str_skip(name, strlen("CMAKE_CUDA_")));
  if (str_is(name, "CMAKE_CUDA_HOST_COMPILER")) return;
  bool is_gpus = str_starts_with(name, STR("CMAKE_CUDA_ARCHITECTURES"));
  if (is_gpus && computes_with_items(self, index, str_eq(argument_text(self, index), name))) {
    Finding *finding = script_report(script, &rule_build_arch, SEVERITY_WARNING, range,
                                     "This command works on compute capabilities, but %s holds "
                                     "names such as gfx90a. Adapt the command to those names.",
                                     hip.ptr);
    fix_replace(script->arena,
                script_fix(script, finding, str_concat(script->arena, STR("Replace with "), hip),
                           STR("the items are now names such as gfx90a, and no longer numbers")),
                range, hip);
    return;
  }
  Fix *fix = script_rename(script, is_gpus ? &rule_build_arch : &rule_build_language, range, hip);
  /* Clang goes by the ending, and would read a .cu file as CUDA. */
  if (str_is(name, "CMAKE_CUDA_COMPILER") &&
      command_is(self, "add_custom_command add_custom_target") && index > 0 &&
      str_is(argument_text(self, index - 1), "COMMAND"))
    fix_insert(script->arena, fix, self->command->arguments.items[index].range.end, STR(" -x hip"));
}

static void check_name(CMake *self, Range range, size_t index) {
  Script *script = self->script;
  Range inner = self->command->arguments.items[index].inner;
  Str name = script_text(script, range),
      before = script_text(script, (Range){inner.start, range.start});
  bool is_own = variable_traits(self, name) & VARIABLE_IS_SET;
  if (str_ends_with(before, STR("ENV{"))) {
    if (is_toolkit_variable(name))
      port_path_below_root(script, script_rename(script, &rule_build_path, range, STR("ROCM_PATH")),
                           range.end + (range.end < inner.end), inner.end);
    return;
  }
  bool is_whole =
      range.start == inner.start && range.end == inner.end && !command_is(self, "message");
  if (!is_whole && !str_ends_with(before, STR("${")) && !str_is(before, "-D")) return;
  if (is_version(name)) {
    if (!command_is(self, "message") && !is_own)
      script_report(script, &rule_build_compiler, SEVERITY_WARNING, range,
                    "%.*s is empty in a HIP build. Port the whole project, which sets it, or "
                    "remove this use.",
                    STR_ARG(name));
    return;
  }
  for (size_t i = 0; i < COUNT_OF(CMAKE_VARIABLES); i++)
    if (str_is_among(name, CMAKE_VARIABLES[i].cuda)) {
      if (!is_own) check_result(self, range, CMAKE_VARIABLES[i].hip, inner.end);
      return;
    }
  if (str_starts_with(name, STR("CMAKE_CUDA_"))) check_language_variable(self, range, index);
}

void cmake_check_variables(CMake *self) {
  Script *script = self->script;
  for (size_t i = 0; i < self->command->arguments.len; i++)
    for (Range rest = self->command->arguments.items[i].inner; rest.start < rest.end;) {
      if (rest.start == self->command->arguments.items[i].inner.start &&
          !str_contains(argument_text(self, i), STR("CUDA")))
        break;
      Range range = script_next_name(script, &rest);
      if (range.start > 0 && script->text.ptr[range.start - 1] == '-' &&
          str_starts_with(script_text(script, range), STR("DCMAKE_")))
        range.start++;
      if (str_contains(script_text(script, range), STR("CUDA")) && !script->claimed[range.start])
        check_name(self, range, i);
    }
}
