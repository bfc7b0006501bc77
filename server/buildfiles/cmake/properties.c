/* The CUDA settings that a file makes, through target properties or their variables. */
#include "buildfiles/cmake/checks.h"
#include "buildfiles/toolchain/cxx_standard.h"

#define RDC_ON_COMPILE "$<$<COMPILE_LANGUAGE:HIP>:-fgpu-rdc>"
#define RDC_ON_LINK "\"$<$<LINK_LANGUAGE:HIP>:-fgpu-rdc;--hip-link>\""

/* A name and its values among the arguments of the current command. */
typedef struct {
  Str name; /* without CMAKE_ */
  size_t index, end;
  bool is_alone; /* the command sets nothing else */
} Setting;

static Range name_range(const CMake *self, const Setting *setting) {
  return self->command->arguments.items[setting->index].inner;
}

static void delete_setting(CMake *self, Fix *fix, const Setting *setting) {
  if (setting->is_alone)
    delete_command(self, fix);
  else
    delete_arguments(self, fix, setting->index, setting->end - setting->index);
}

static void check_needless(CMake *self, const Setting *setting, const char *reason) {
  Str name = argument_text(self, setting->index);
  Finding *finding = script_report(
      self->script, &rule_build_language, SEVERITY_INFORMATION, name_range(self, setting),
      "A HIP build does not use %.*s, since %s. Remove it.", STR_ARG(name), reason);
  delete_setting(self,
                 script_fix(self->script, finding,
                            str_concat(self->script->arena, STR("Remove "), name), STR("")),
                 setting);
}

static void check_architectures(CMake *self, const Setting *setting) {
  Script *script = self->script;
  Arena *arena = script->arena;
  Str name = argument_text(self, setting->index), value = argument_text(self, setting->index + 1);
  Str hip_name = str_replace_all(arena, name, STR("CUDA"), STR("HIP"));
  if (setting->end == setting->index + 1 || str_in(value, "OFF ${CMAKE_CUDA_ARCHITECTURES}") ||
      value.len == 0) {
    script_rename(script, &rule_build_arch, name_range(self, setting), hip_name);
    return;
  }
  const Argument *first = &self->command->arguments.items[setting->index + 1];
  bool is_one_argument = argument_is_quoted(first) || command_is(self, "set_target_properties");
  StrBuf gpus = {arena};
  VEC_EACH (const Str, gpu, &script->cx->options->build_gpus)
    strbuf_format(&gpus, "%s%.*s", gpus.len == 0 ? "" : is_one_argument ? ";" : " ", STR_ARG(*gpu));
  Str list = strbuf_str(&gpus);
  Finding *finding = script_report(script, &rule_build_arch, SEVERITY_ERROR,
                                   name_range(self, setting), NAMES_NVIDIA_GPUS, list.ptr);
  Fix *fix = script_fix(script, finding, str_format(arena, "Set %s to %s", hip_name.ptr, list.ptr),
                        STR(""));
  Range values = {first->range.start, self->command->arguments.items[setting->end - 1].range.end};
  fix_replace(arena, fix, finding->range, hip_name);
  fix_replace(arena, fix, values, is_one_argument ? str_format(arena, "\"%s\"", list.ptr) : list);
  script_claim(script, values);
}

static Str rdc_for_targets(CMake *self) {
  StrBuf out = {self->script->arena};
  size_t end = find_argument(self, 0, "PROPERTIES PROPERTY APPEND");
  for (size_t i = command_is(self, "set_property"); i < end; i++)
    strbuf_format(&out,
                  "%starget_compile_options(%.*s PRIVATE " RDC_ON_COMPILE ")\n"
                  "target_link_options(%.*s PUBLIC " RDC_ON_LINK ")",
                  out.len ? "\n" : "", STR_ARG(argument_spelling(self, i)),
                  STR_ARG(argument_spelling(self, i)));
  return strbuf_str(&out);
}

static void check_separable(CMake *self, const Setting *setting) {
  Script *script = self->script;
  Arena *arena = script->arena;
  Str value = argument_text(self, setting->index + 1);
  if (value.len == 0 || name_has_part(value, "off false no 0")) {
    check_needless(self, setting, "separable compilation is off unless -fgpu-rdc is given");
    return;
  }
  Str lines = command_is(self, "set") ? STR("string(APPEND CMAKE_HIP_FLAGS \" -fgpu-rdc\")")
                                      : rdc_for_targets(self);
  if (value.ptr[0] == '$')
    lines = str_format(arena, "if(%.*s)\n  %s\nendif()", STR_ARG(value),
                       str_replace_all(arena, lines, STR("\n"), STR("\n  ")).ptr);
  Finding *finding =
      script_report(script, &rule_build_flag, SEVERITY_ERROR, name_range(self, setting),
                    "CMake has no separable compilation setting for HIP. Pass -fgpu-rdc when "
                    "compiling and when linking.");
  Fix *fix = script_fix(script, finding, STR("Pass -fgpu-rdc"), STR(""));
  if (setting->is_alone) {
    Range range = script->current->range;
    Str line_break = str_concat(arena, STR("\n"), line_indent(script->text, range.start));
    if (script_keeps_both(script, script->current))
      line_break = str_concat(arena, line_break, STR("  "));
    fix_replace(arena, fix, range, str_replace_all(arena, lines, STR("\n"), line_break));
    script_claim(script, range);
  } else {
    delete_setting(self, fix, setting);
    script_add_after(script, fix, script->current, lines);
  }
}

/* What the last set() before the current command gives a variable; else empty. */
static Str value_set_earlier(const CMake *self, Str variable) {
  CMake earlier = *self;
  while (earlier.command != self->commands->items) {
    earlier.command--;
    if (command_is(&earlier, "set") && str_eq(argument_text(&earlier, 0), variable))
      return argument_text(&earlier, 1);
  }
  return STR("");
}

static void check_standard(CMake *self, const Setting *setting) {
  if (setting->end == setting->index + 1) return;
  Script *script = self->script;
  Str value = argument_text(self, setting->index + 1), variable = referenced_variable(value);
  Str raised = raised_standard(script, variable.len ? value_set_earlier(self, variable) : value);
  if (raised.len == 0) return;
  Range range = self->command->arguments.items[setting->index + 1].inner;
  fix_replace(script->arena, report_old_standard(script, range, raised), range, raised);
}

static bool is_dropped(Str name) {
  return str_in(name,
                "CUDA_SEPARABLE_COMPILATION CUDA_RESOLVE_DEVICE_SYMBOLS CUDA_RUNTIME_LIBRARY");
}

static void check_setting(CMake *self, const Setting *setting) {
  Script *script = self->script;
  Str name = setting->name, written = argument_text(self, setting->index);
  bool is_variable = command_is(self, "set list");
  if (str_is(name, "CUDA_STANDARD")) check_standard(self, setting);
  if (str_is(name, "CUDA_ARCHITECTURES") && (!is_variable || written.len > name.len))
    check_architectures(self, setting);
  else if (command_is(self, "list"))
    return;
  else if (str_is(name, "CUDA_SEPARABLE_COMPILATION"))
    check_separable(self, setting);
  else if (is_dropped(name) ||
           str_in(name, "CUDA_USE_STATIC_CUDA_RUNTIME CUDA_PROPAGATE_HOST_FLAGS "
                        "CUDA_VERBOSE_BUILD CUDA_ATTACH_VS_BUILD_RULE_TO_CUDA_FILE"))
    check_needless(self, setting, "it only controls nvcc");
  else if (str_in(written, "CMAKE_CUDA_HOST_COMPILER CUDA_HOST_COMPILER"))
    check_needless(self, setting, "Clang compiles the host code too");
  else if (str_is(written, "CMAKE_CUDA_COMPILER"))
    check_needless(self, setting,
                   "CMake finds ROCm's Clang by itself, or takes CMAKE_HIP_COMPILER");
  else if (!is_variable && str_in(name, "CUDA_STANDARD CUDA_STANDARD_REQUIRED CUDA_EXTENSIONS "
                                        "CUDA_VISIBILITY_PRESET CUDA_COMPILER_LAUNCHER"))
    script_rename(script, &rule_build_language, name_range(self, setting),
                  str_concat(script->arena, STR("HIP"), str_skip(name, 4)));
}

void cmake_check_compile_mode(CMake *self) {
  if (!command_is(self, "set_target_properties set_property")) return;
  size_t index = find_argument(self, 0,
                               "CUDA_PTX_COMPILATION CUDA_CUBIN_COMPILATION "
                               "CUDA_FATBIN_COMPILATION CUDA_OPTIX_COMPILATION");
  if (index < self->command->arguments.len)
    script_report(self->script, &rule_build_language, SEVERITY_ERROR,
                  self->command->arguments.items[index].inner,
                  "CMake has no such property for HIP. Build a code object in a custom command, "
                  "with --cuda-device-only.");
}

static void check_properties(CMake *self) {
  size_t count = self->command->arguments.len,
         first = find_argument(self, 0, "PROPERTIES PROPERTY") + 1;
  size_t step = command_is(self, "set_property") ? count : 2, kept = 0;
  for (size_t i = first; i < count; i += step) kept += !is_dropped(argument_text(self, i));
  for (size_t i = first; i < count; i += step) {
    Setting setting = {argument_text(self, i), i, i + step < count ? i + step : count, kept == 0};
    /* When all must go, the one that leaves something behind takes the command. */
    size_t separable = kept ? count : find_argument(self, first, "CUDA_SEPARABLE_COMPILATION");
    if (kept == 0 && i != (separable < count ? separable : first)) continue;
    if (str_starts_with(setting.name, STR("CUDA_"))) check_setting(self, &setting);
  }
}

void cmake_check_settings(CMake *self) {
  if (command_is(self, "set_target_properties set_property")) check_properties(self);
  cmake_check_compile_mode(self);
  size_t first = 0;
  Str name = written_variable(self, &first);
  if (str_starts_with(name, STR("CMAKE_"))) name = str_skip(name, strlen("CMAKE_"));
  if (command_is(self, "set list") && str_starts_with(name, STR("CUDA_")))
    check_setting(
        self, &(Setting){name, first - 1, find_argument(self, first, "CACHE PARENT_SCOPE"), true});
}
