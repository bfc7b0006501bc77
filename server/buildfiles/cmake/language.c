/* CUDA as one of CMake's languages, and the language of .cu files. */
#include "buildfiles/cmake/checks.h"

bool cmake_names_language_at(const CMake *self, size_t index) {
  if (!str_is(argument_text(self, index), "CUDA")) return false;
  if (command_is(self, "project"))
    return index > 0 && !str_is(argument_text(self, index - 1), "DESCRIPTION");
  if (command_is(self, "enable_language check_language")) return true;
  if (command_is(self, "check_compiler_flag check_linker_flag check_source_compiles"))
    return index == 0;
  if (str_is(argument_text(self, index + 1), "IN_LIST"))
    return str_contains_ignoring_case(argument_text(self, index + 2), "lang");
  if (index > 0 && str_in(argument_text(self, index - 1), "LANGUAGE LINKER_LANGUAGE")) return true;
  return name_has_part(written_variable(self, NULL), "languages langs");
}

/* $<COMPILE_LANGUAGE:CXX,CUDA> and the like. */
static void check_expressions(CMake *self, Range rest) {
  Script *script = self->script;
  bool is_in_list = false;
  while (rest.start < rest.end) {
    Range range = script_next_name(script, &rest);
    Str name = script_text(script, range);
    if (name.len == 0 || script->claimed[range.start]) continue;
    if (is_in_list && str_is(name, "CUDA")) {
      Fix *fix = script_rename(script, &rule_build_language, range, STR("HIP"));
      if (str_starts_with(script_text(script, rest), STR(",NVIDIA")))
        fix_replace(script->arena, fix, (Range){range.end + 1, range.end + 7}, STR("Clang"));
    }
    char next = (char)(rest.start < rest.end ? script->text.ptr[rest.start] : '\0');
    is_in_list =
        (is_in_list && next == ',') ||
        (next == ':' &&
         str_in(name, "COMPILE_LANGUAGE LINK_LANGUAGE COMPILE_LANG_AND_ID LINK_LANG_AND_ID"));
  }
}

void cmake_check_language(CMake *self) {
  Script *script = self->script;
  for (size_t i = 0; self->command->names_toolkit && i < self->command->arguments.len; i++) {
    Range range = self->command->arguments.items[i].inner;
    Str text = argument_text(self, i);
    if (cmake_names_language_at(self, i)) {
      Fix *fix = script_rename(script, &rule_build_language, range, STR("HIP"));
      /* HIP's package looks for threads, which takes C or C++. */
      if (command_is(self, "project") && !self->has_host_language &&
          !argument_is_quoted(&self->command->arguments.items[i]))
        fix->edits.items[0].text = STR("CXX HIP");
      if (command_is(self, "project enable_language")) add_nvcc_defaults(self, fix);
    } else if (str_starts_with(text, STR("cuda_std_"))) {
      script_rename(script, &rule_build_language, range,
                    str_concat(script->arena, STR("hip"), str_skip(text, 4)));
    } else if (str_contains(text, STR("LANG"))) {
      check_expressions(self, range);
    }
  }
  if (!command_is(self, "cmake_minimum_required") || !self->enables_cuda) return;
  Version version = version_parse(argument_text(self, 1));
  if (version && version < VERSION(3, 21)) {
    Range range = self->command->arguments.items[1].inner;
    Finding *finding = script_report(
        script, &rule_build_language, SEVERITY_HINT, range,
        "The HIP language needs CMake 3.21 or later. Consider raising the minimum version.");
    Fix *fix = add_review_fix(script->cx, finding, STR("Require CMake 3.21"),
                              STR("this also turns on CMake's policies up to 3.21"));
    fix_replace(script->arena, fix, range, STR("3.21"));
    fix->bulk = false;
  }
}

/* A project's own function may make a target too; CMake's other commands never do. */
static bool may_compile_sources(const CMake *self) {
  Str name = self->command->name;
  if (command_is(self, "add_executable add_library target_sources")) return true;
  if (str_starts_with(name, STR("cuda_"))) return str_starts_with(name, STR("cuda_add_"));
  return !str_starts_with(name, STR("hip_")) && !str_starts_with(name, STR("target_")) &&
         !command_is(
             self,
             "add_custom_command add_custom_target add_test add_dependencies add_subdirectory "
             "add_definitions add_compile_options add_compile_definitions") &&
         (name_has_part(name, "add executable library module extension target") &&
          !name_has_part(name, "get set"));
}

typedef enum { HOLDS_NONE, HOLDS_SOME, HOLDS_ONLY } Holding;

static Holding device_sources_in(const CMake *self, Str text) {
  if (text.len == 0 || map_get(&self->with_language, text)) return HOLDS_NONE;
  if (names_device_source(text)) return str_contains(text, STR(";")) ? HOLDS_SOME : HOLDS_ONLY;
  Str name = referenced_variable(text);
  unsigned traits = variable_traits(self, name);
  if (traits & VARIABLE_HAS_DEVICE_SOURCES)
    return traits & VARIABLE_HAS_OTHER_ITEMS ? HOLDS_SOME : HOLDS_ONLY;
  /* CMake skips a file of no language in silence, so a list from elsewhere is filtered. */
  bool is_foreign_list = !(traits & VARIABLE_IS_SET) &&
                         name_has_part(name, "src srcs source sources files") &&
                         !name_has_part(name, "dir");
  return is_foreign_list && (self->enables_cuda || name_has_part(name, "cuda cu gpu")) ? HOLDS_SOME
                                                                                       : HOLDS_NONE;
}

/* One to a line, where a line would be too long. */
static Str listed(Arena *arena, const StrVec *items) {
  enum { LONGEST = 40 };
  size_t length = 0;
  VEC_EACH (const Str, item, items) length += item->len + 1;
  const char *gap = length > LONGEST && items->len > 1 ? "\n  " : " ";
  StrBuf out = {arena};
  VEC_EACH (const Str, item, items) strbuf_format(&out, "%s%.*s", gap, STR_ARG(*item));
  strbuf_add(&out, str_from(gap));
  return strbuf_str(&out);
}

void cmake_check_sources(CMake *self) {
  Script *script = self->script;
  Arena *arena = script->arena;
  if (!may_compile_sources(self)) return;
  StrVec lists[HOLDS_ONLY + 1] = {0};
  const Argument *first = NULL;
  bool has_target_first = command_is(
      self, "add_executable add_library target_sources cuda_add_executable cuda_add_library");
  for (size_t i = has_target_first; i < self->command->arguments.len; i++) {
    const Argument *argument = &self->command->arguments.items[i];
    Str text = argument_text(self, i);
    if (str_starts_with(text, STR("$<")) && str_contains(text, STR(".cu>")) && self->enables_cuda)
      script_report(script, &rule_build_language, SEVERITY_WARNING, argument->inner,
                    "A HIP build silently leaves this .cu file out. Set LANGUAGE HIP on it with "
                    "set_source_files_properties().");
    Holding holding = device_sources_in(self, text);
    if (holding == HOLDS_NONE) continue;
    VEC_PUSH(arena, &lists[holding], argument_spelling(self, i));
    if (!first) first = argument;
  }
  if (!first) return;

  script->cx->rule = &rule_build_language;
  Finding *finding = report(script->cx, SEVERITY_ERROR, first->inner,
                            "A HIP build silently leaves .cu files out. Set LANGUAGE HIP on them.");
  Fix *fix = script_fix(script, finding, STR("Set LANGUAGE HIP on the .cu files"), STR(""));
  if (lists[HOLDS_SOME].len) {
    add_line_after(self, fix, "set(HIP_SOURCES%s)",
                   str_concat(arena, STR(" "), str_trim(listed(arena, &lists[HOLDS_SOME]))).ptr);
    add_line_after(self, fix, "list(FILTER HIP_SOURCES INCLUDE REGEX \"\\\\.cu$\")");
    VEC_PUSH(arena, &lists[HOLDS_ONLY], STR("${HIP_SOURCES}"));
  }
  Str scope = command_is(self, "target_sources")
                  ? str_format(arena, "TARGET_DIRECTORY %.*s ", STR_ARG(argument_spelling(self, 0)))
                  : STR("");
  Str items = listed(arena, &lists[HOLDS_ONLY]);
  add_line_after(self, fix, "set_source_files_properties(%s%.*sPROPERTIES LANGUAGE HIP)",
                 items.ptr + (items.ptr[0] == ' '), STR_ARG(scope));
}
