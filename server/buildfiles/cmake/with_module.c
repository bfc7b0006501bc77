/*
 * The few edits of a build that includes hipls.cmake: that line, and the places where CMake itself
 * needs the name of the language before the module can act.
 */
#include "base/path.h"
#include "base/utf8.h"
#include "buildfiles/cmake/checks.h"
#include "buildfiles/toolchain/pretended_toolkit.h"

static bool loads_findcuda(const CMake *self) {
  return (command_is(self, "find_package") && str_is(argument_text(self, 0), "CUDA")) ||
         (command_is(self, "include") && str_is(argument_text(self, 0), "FindCUDA"));
}

static bool has_argument(const CMake *self, const char *words) {
  return find_argument(self, command_is(self, "project"), words) < self->command->arguments.len;
}

CMakeTraits cmake_traits(Script *script, const CMakeCommandVec *commands) {
  CMakeTraits traits = {0};
  CMake self = {script, commands};
  VEC_EACH (const CMakeCommand, command, commands) {
    self.command = command;
    if (script->statements.items[command - commands->items].vendor == VENDOR_NVIDIA) continue;
    bool names_languages = command_is(&self, "project enable_language") ||
                           name_has_part(written_variable(&self, NULL), "languages langs");
    Str package = command_is(&self, "find_package") ? argument_text(&self, 0) : STR("");
    traits.has_project |= command_is(&self, "project");
    traits.has_minimum |= command_is(&self, "cmake_minimum_required");
    traits.uses_findcuda |= loads_findcuda(&self);
    traits.uses_cuda |= (names_languages && has_argument(&self, "CUDA")) || traits.uses_findcuda ||
                        str_is(package, "CUDAToolkit");
    traits.uses_hip |=
        (names_languages && has_argument(&self, "HIP")) || str_in(package, "hip HIP");
    traits.includes_module |= command_is(&self, "include") &&
                              str_is(path_name(argument_text(&self, 0)), CMAKE_MODULE_FILE);
  }
  return traits;
}

/* The index of the first command called `name`; else their count. */
static size_t find_command(const CMake *self, const char *name) {
  size_t index = 0;
  while (index < self->commands->len && !str_is(self->commands->items[index].name, name)) index++;
  return index;
}

/* The statement at `index`, or the end of the outermost block around it. NULL past the last. */
static const Statement *outside_blocks(const Script *script, size_t index) {
  for (size_t i = 0, depth = 0; i < script->statements.len; i++) {
    const Statement *statement = &script->statements.items[i];
    depth += statement->role == ROLE_OPENS;
    depth -= statement->role == ROLE_CLOSES && depth;
    if (i >= index && depth == 0) return statement;
  }
  return NULL;
}

static void insert_after(const Script *script, Fix *fix, const Statement *statement, Str lines) {
  uint32_t at = statement ? next_line_start(script->text, statement->range.end)
                          : line_start(script->text, script->statements.items[0].range.start);
  if (at == 0) at = (uint32_t)utf8_bom_length(script->text);
  bool ends_open = statement && !is_line_end(script->text.ptr[at - 1]);
  fix_insert(script->arena, fix, at,
             ends_open ? str_concat(script->arena, STR("\n"), lines) : lines);
}

void cmake_check_module_include(CMake *self) {
  Script *script = self->script;
  Arena *arena = script->arena;
  const CMakeModulePlace *module = &script->tree->cmake_module;
  Str path = script->cx->path, folder = path_folder(path);
  CMakeTraits traits = cmake_traits(script, self->commands);
  /* A folder that has both commands may be configured by itself. */
  bool is_top = str_eq(folder, path_folder(module->path));
  if (!str_eq_ignoring_case(path_name(path), STR("CMakeLists.txt")) || traits.includes_module ||
      script->statements.len == 0 ||
      (!is_top && !(traits.has_project && traits.has_minimum && traits.uses_cuda)))
    return;
  size_t index = find_command(self, "project");
  const Statement *project = outside_blocks(script, index);
  const Statement *minimum = outside_blocks(script, find_command(self, "cmake_minimum_required"));
  if (minimum && project && project <= minimum) minimum = NULL;
  if (!project) index = 0;
  script->cx->rule = &rule_build_language;
  Finding *finding = report(script->cx, SEVERITY_ERROR, self->commands->items[index].name_range,
                            "This build needs the CUDA toolkit. Include " CMAKE_MODULE_FILE
                            ", which stands in for it and translates the build for HIP.");
  Fix *fix = add_safe_fix(script->cx, finding, STR("Include " CMAKE_MODULE_FILE));
  Str line = str_format(arena, "include(\"${CMAKE_CURRENT_LIST_DIR}/%s\")\n",
                        path_relative(arena, folder, module->path).ptr);
  bool enables = traits.uses_findcuda || (is_top && module->uses_findcuda);
  Str enabling = enables ? STR("hipls_enable_hip()\n") : STR("");
  insert_after(script, fix, minimum, project ? line : str_concat(arena, line, enabling));
  if (project && enables) insert_after(script, fix, project, enabling);
}

/* The replacement suits NVIDIA's build too, so it needs no guard. */
static void rename_for_module(CMake *self, Range range, const char *hip, const char *for_both) {
  Script *script = self->script;
  Str text = str_from(script->cx->options->header_style ? for_both : hip);
  Finding *finding = script_report(script, &rule_build_language, SEVERITY_INFORMATION, range,
                                   "A HIP build uses %s in place of %.*s.", hip,
                                   STR_ARG(script_text(script, range)));
  Str title = str_concat(script->arena, STR("Replace with "), text);
  fix_replace(script->arena, add_safe_fix(script->cx, finding, title), range, text);
}

/* Whether the language is enabled is what these tell. A value that the project gives is unused. */
static void check_compiler_variables(CMake *self, size_t index) {
  Script *script = self->script;
  Range rest = self->command->arguments.items[index].inner;
  bool is_written = index == 0 && command_is(self, "set find_program option");
  while (rest.start < rest.end) {
    Range range = script_next_name(script, &rest);
    Str name = script_text(script, range);
    if (!str_in(name, "CMAKE_CUDA_COMPILER CMAKE_CUDA_COMPILER_LOADED CMAKE_CUDA_COMPILER_WORKS") ||
        script->claimed[range.start])
      continue;
    bool is_reference = range.start && script->text.ptr[range.start - 1] == '{';
    /* Clang goes by the ending, and would read a .cu file as CUDA. */
    if (is_reference && index && str_is(argument_text(self, index - 1), "COMMAND") &&
        command_is(self, "add_custom_command add_custom_target"))
      fix_insert(script->arena,
                 script_rename(script, &rule_build_language, range, STR("CMAKE_HIP_COMPILER")),
                 self->command->arguments.items[index].range.end, STR(" -x hip"));
    else if (is_reference || (str_eq(name, argument_text(self, index)) && !is_written &&
                              !command_is(self, "message")))
      rename_for_module(self, (Range){range.start + 6, range.start + 10}, "HIP",
                        "${HIPLS_GPU_LANGUAGE}");
  }
}

static void check_language_names(CMake *self) {
  for (size_t i = 0; i < self->command->arguments.len; i++) {
    Range range = self->command->arguments.items[i].inner;
    Str text = argument_text(self, i);
    bool is_property = i > 0 && str_in(argument_text(self, i - 1), "LANGUAGE LINKER_LANGUAGE");
    if (cmake_names_language_at(self, i) && !is_property)
      rename_for_module(self, range, "HIP", "${HIPLS_GPU_LANGUAGE}");
    else if (str_starts_with(text, STR("cuda_std_")))
      rename_for_module(self, (Range){range.start, range.start + 8}, "hip_std", "${HIPLS_GPU_STD}");
    else
      check_compiler_variables(self, i);
  }
}

/* Keeps what has no safe fix: the module does the rest as the build is configured. */
static void drop_safe_fixes(Script *script, size_t first) {
  FindingVec *findings = &script->cx->findings;
  size_t kept = first;
  script->current->fixes.len = 0;
  script->current->before = script->current->after = (AddedLines){0};
  for (size_t i = first; i < findings->len; i++) {
    Finding *finding = findings->items[i];
    if (finding_has_safe_fix(finding)) continue;
    findings->items[kept++] = finding;
    VEC_EACH (Fix *const, fix, &finding->fixes)
      VEC_PUSH(script->arena, &script->current->fixes, *fix);
  }
  findings->len = kept;
}

/* ROCm's libraries are not in the folders that a search for NVIDIA's names. */
static void widen_library_search(CMake *self) {
  Script *script = self->script;
  size_t index = find_argument(self, 0, "NO_DEFAULT_PATH");
  if (command_is(self, "find_library") && script->current->fixes.len &&
      index < self->command->arguments.len)
    fix_insert(script->arena, script->current->fixes.items[0],
               self->command->arguments.items[index].range.start,
               STR("PATHS \"${HIPLS_ROCM_LIBRARIES}\" "));
}

void cmake_check_with_module(CMake *self) {
  Script *script = self->script;
  /* The module sees neither a search nor a command line that the project spells out. */
  bool is_unseen =
      command_is(self, "find_library find_path find_file find_program "
                       "execute_process add_custom_command add_custom_target add_test") ||
      (variable_traits(self, written_variable(self, NULL)) & VARIABLE_IS_IN_COMMAND);
  if (self->command->names_toolkit) check_language_names(self);
  size_t first = script->cx->findings.len;
  script->leaves_flags = !is_unseen;
  cmake_check_packages(self);
  if (self->command->names_toolkit) cmake_check_compile_mode(self);
  cmake_check_words(self);
  if (!is_unseen) drop_safe_fixes(script, first);
  widen_library_search(self);
}
