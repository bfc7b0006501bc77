/* The macros that a build file defines. */
#include "buildfiles/toolchain/toolchain.h"
#include "mappings/lists/build_macros.h"

static bool is_capability_number(Str value) {
  unsigned number = 0;
  for (size_t i = 0; i < value.len && i < 5; i++) {
    if (!is_digit(value.ptr[i])) return false;
    number = number * 10 + (unsigned)(value.ptr[i] - '0');
  }
  return (number >= 20 && number <= 129) || (number >= 200 && number <= 1290 && number % 10 == 0);
}

static bool names_capability(Str name) {
  return name_has_part(name, "capability capabilities")
             ? name_has_part(name, "compute cuda gpu device")
         : name_has_part(name, "sm")
             ? name_has_part(name, "arch min max ver version target") || name.len == 2
             : name_has_part(name, "gpu cuda nv nvcc compute ptx") &&
                   name_has_part(name, "arch archs architecture architectures cc cap");
}

static bool holds_capability(const Script *script, Str name, Range value) {
  Str text = script_text(script, value);
  bool is_variable = text.len && strchr("${%", text.ptr[0]);
  if (names_capability(name)) return is_variable || text.len == 0 || is_capability_number(text);
  while (is_variable && value.start < value.end)
    if (names_capability(script_text(script, script_next_name(script, &value)))) return true;
  return false;
}

static void report_capability(Script *script, Range range, Str name) {
  enum { MOST_SEARCHES = 8 }; /* each reads the whole tree */
  Map *notes = &script->notes_on_macros;
  Str *places = map_get(notes, name);
  if (!places && script->tree && notes->len < MOST_SEARCHES) {
    places = ARENA_NEW(script->arena, Str);
    *places = script->tree->ptx_note(script->tree, script->arena, name);
    map_put(script->arena, notes, name, places);
  }
  Str ptx = places && places->len
                ? str_concat(script->arena, STR(", which use inline PTX: "), *places)
                : STR("");
  script_report(
      script, &rule_build_arch_macro, SEVERITY_WARNING, range,
      "-D%.*s holds an NVIDIA compute capability. On AMD it still switches on NVIDIA's code "
      "paths%.*s. Port that code, or give the macro a value that selects the portable paths.",
      STR_ARG(name), STR_ARG(ptx));
}

void check_definition(Script *script, Range range) {
  Range rest = range, name_range = script_next_name(script, &rest);
  Str name = script_text(script, name_range);
  if (name.len == 0 || name_range.start != range.start || script->claimed[range.start]) return;
  /* There they do no harm, and renaming them would change a build that works. */
  bool is_tuned_for_rocm = script->kind == BUILD_PYTHON && script->current->vendor == VENDOR_AMD;
  for (size_t i = 0; i < COUNT_OF(BUILD_MACROS); i++)
    if (str_eq(name, BUILD_MACROS[i].cuda) && !is_tuned_for_rocm)
      script_rename(script, &rule_build_flag, name_range, BUILD_MACROS[i].hip);
  if (str_in(name, "__HIP_PLATFORM_HCC__ __HIP_PLATFORM_NVCC__") &&
      !str_contains(script_text(script, script->current->range), STR("__HIP_PLATFORM_AMD__")))
    script_rename(script, &rule_legacy_hip, name_range,
                  str_contains(name, STR("HCC")) ? STR("__HIP_PLATFORM_AMD__")
                                                 : STR("__HIP_PLATFORM_NVIDIA__"));
  bool is_cmake_setting = str_starts_with(name, STR("CMAKE_"));
  if (!is_cmake_setting && str_starts_with(script_text(script, rest), STR("=")) &&
      holds_capability(script, name, (Range){rest.start + 1, rest.end}))
    report_capability(script, name_range, name);
}
