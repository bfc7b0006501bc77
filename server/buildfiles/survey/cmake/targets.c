#include "buildfiles/survey/cmake/targets.h"

#include "base/path.h"
#include "buildfiles/toolchain/cxx_standard.h"
#include "model/parsed_file.h"

typedef struct {
  const CMakeDirectory *directory;
  TargetUsageVec usages;
  Str cxx_standard, cuda_standard;
} CMakeTarget;

static void add_usage(const CMakeScope *scope, TargetUsageVec *usages, UsageKind kind, Str list,
                      Str visibility) {
  if (list.len && reading_spend(scope->reading, list.len))
    VEC_PUSH(scope->reading->arena, usages,
             (TargetUsage){kind, list, scope_resolve(scope, STR(".")),
                           !str_in(visibility, "INTERFACE"), !str_in(visibility, "PRIVATE")});
}

static void add_target(CMakeTargets *self, CMakeScope *scope, const CMakeDirectory *directory,
                       const CMakeCall *call) {
  Arena *arena = scope->reading->arena;
  CMakeTarget *target = ARENA_NEW(arena, CMakeTarget);
  *target = (CMakeTarget){directory, .cxx_standard = scope_get(scope, STR("CMAKE_CXX_STANDARD")),
                          .cuda_standard = scope_get(scope, STR("CMAKE_CUDA_STANDARD"))};
  if (!target->cuda_standard.len)
    target->cuda_standard = scope_get(scope, STR("CMAKE_HIP_STANDARD"));
  map_put(arena, &self->by_name, call_word(call, 0), target);
  if (str_is(call_word(call, 1), "ALIAS")) {
    add_usage(scope, &target->usages, USAGE_LINKS, call_word(call, 2), STR("INTERFACE"));
    return;
  }
  size_t options = call_find(call, 1, "OPTIONS");
  Str sources = call_list(arena, call, 1, options);
  add_usage(scope, &target->usages, USAGE_SOURCES, sources, STR("PRIVATE"));
  if (!str_starts_with(call->name, STR("cuda_"))) return;
  Str flags = str_format(arena, "$<$<COMPILE_LANGUAGE:CUDA>:%.*s;%s>",
                         STR_ARG(scope_get(scope, STR("CUDA_NVCC_FLAGS"))),
                         call_list(arena, call, options + 1, SIZE_MAX).ptr);
  add_usage(scope, &target->usages, USAGE_OPTIONS, flags, STR("PRIVATE"));
}

static void add_to_target(CMakeScope *scope, CMakeTarget *target, UsageKind kind,
                          const CMakeCall *call) {
  Str visibility = STR("PUBLIC");
  for (size_t first = 1, end; first < call->arguments.len; first = end + 1) {
    end = call_find(call, first, "PUBLIC PRIVATE INTERFACE");
    add_usage(scope, &target->usages, kind, call_list(scope->reading->arena, call, first, end),
              visibility);
    visibility = call_word(call, end);
  }
}

static void raise_to(Str *standard, Str year) {
  if (standard->len == 0 || str_is(*standard, "98") || str_compare(*standard, year) < 0)
    *standard = year;
}

static void add_features(CMakeTarget *target, const CMakeCall *call) {
  VEC_EACH (const Str, feature, &call->arguments) {
    size_t at = str_find(*feature, STR("_std_"));
    Str language = at == STR_NPOS ? STR("") : str_slice(*feature, 0, at);
    /* A feature is a least standard, and compilers now start from C++17. */
    if (str_in(language, "cxx cuda hip") && str_in(str_skip(*feature, at + 5), "17 20 23"))
      raise_to(str_is(language, "cxx") ? &target->cxx_standard : &target->cuda_standard,
               str_skip(*feature, at + 5));
  }
}

static void set_property(CMakeTargets *self, CMakeScope *scope, Str owner, Str name, Str value) {
  if (str_in(name, "LANGUAGE CUDA_SOURCE_PROPERTY_FORMAT") && str_in(value, "CUDA HIP OBJ"))
    map_add(scope->reading->arena, &self->gpu_sources, scope_resolve(scope, owner));
  CMakeTarget *target = map_get(&self->by_name, owner);
  if (!target) return;
  Str visibility = str_starts_with(name, STR("INTERFACE_")) ? STR("INTERFACE") : STR("PRIVATE");
  if (str_is(name, "CXX_STANDARD")) target->cxx_standard = value;
  if (str_in(name, "CUDA_STANDARD HIP_STANDARD")) target->cuda_standard = value;
  if (str_ends_with(name, STR("INCLUDE_DIRECTORIES")))
    add_usage(scope, &target->usages, USAGE_FOLDERS, value, visibility);
  if (str_ends_with(name, STR("COMPILE_DEFINITIONS")))
    add_usage(scope, &target->usages, USAGE_MACROS, value, visibility);
  if (str_in(name, "COMPILE_FLAGS COMPILE_OPTIONS INTERFACE_COMPILE_OPTIONS"))
    add_usage(scope, &target->usages, USAGE_OPTIONS, value, visibility);
}

static void set_properties(CMakeTargets *self, CMakeScope *scope, const CMakeCall *call) {
  size_t end = call_find(call, 0, "PROPERTIES PROPERTY");
  size_t step = str_is(call->name, "set_property") ? call->arguments.len : 2;
  for (size_t owner = 0; owner < end; owner++)
    for (size_t i = end + 1; i < call->arguments.len; i += step) {
      Str value = call_list(scope->reading->arena, call, i + 1, i + step);
      if (!reading_spend(scope->reading, value.len)) return;
      set_property(self, scope, call_word(call, owner), call_word(call, i), value);
    }
}

static const struct {
  const char *for_target, *for_directory;
  UsageKind kind;
} USAGE_COMMANDS[] = {
    {"target_sources", "", USAGE_SOURCES},
    {"target_include_directories", "include_directories cuda_include_directories", USAGE_FOLDERS},
    {"target_compile_definitions", "add_compile_definitions", USAGE_MACROS},
    {"target_compile_options", "add_compile_options add_definitions", USAGE_OPTIONS},
    {"target_link_libraries", "link_libraries", USAGE_LINKS},
};

void targets_apply(CMakeTargets *self, CMakeScope *scope, CMakeDirectory *directory,
                   const CMakeCall *call) {
  CMakeTarget *target = map_get(&self->by_name, call_word(call, 0));
  if (str_in(call->name, "add_executable add_library cuda_add_executable cuda_add_library "
                         "pybind11_add_module nanobind_add_module python_add_library"))
    add_target(self, scope, directory, call);
  if (str_in(call->name, "set_target_properties set_source_files_properties set_property"))
    set_properties(self, scope, call);
  if (target && str_is(call->name, "target_compile_features")) add_features(target, call);
  for (size_t i = 0; i < COUNT_OF(USAGE_COMMANDS); i++)
    if (target && str_is(call->name, USAGE_COMMANDS[i].for_target))
      add_to_target(scope, target, USAGE_COMMANDS[i].kind, call);
    else if (str_in(call->name, USAGE_COMMANDS[i].for_directory))
      add_usage(scope, &directory->usages, USAGE_COMMANDS[i].kind,
                call_list(scope->reading->arena, call, 0, SIZE_MAX), STR("PRIVATE"));
}

void directory_finish(CMakeDirectory *self, const CMakeScope *scope) {
  self->c_flags = scope_get(scope, STR("CMAKE_C_FLAGS"));
  self->cxx_flags = scope_get(scope, STR("CMAKE_CXX_FLAGS"));
  self->cuda_flags = str_format(scope->reading->arena, "%.*s %.*s",
                                STR_ARG(scope_get(scope, STR("CMAKE_CUDA_FLAGS"))),
                                STR_ARG(scope_get(scope, STR("CMAKE_HIP_FLAGS"))));
  if (!is_false_constant(scope_get(scope, STR("CMAKE_INCLUDE_CURRENT_DIR"))))
    add_usage(scope, &self->usages, USAGE_FOLDERS, STR("."), STR("PRIVATE"));
}

/* Gathers one target's command line for one language. */
typedef struct {
  const CMakeTargets *targets;
  Reading *reading;
  Str language;
  Map visited;
  StrVec words, sources;
} FlagGatherer;

static void add_command_text(FlagGatherer *self, Str text) {
  StrVec words = split_command(self->reading->arena, text);
  VEC_EACH (const Str, word, &words) VEC_PUSH(self->reading->arena, &self->words, *word);
}

static void gather(FlagGatherer *self, const TargetUsageVec *usages, bool is_own);

static void gather_item(FlagGatherer *self, const TargetUsage *usage, Str item) {
  Arena *arena = self->reading->arena;
  const CMakeTarget *linked = map_get(&self->targets->by_name, item);
  if (usage->kind == USAGE_SOURCES)
    VEC_PUSH(arena, &self->sources, path_resolve(arena, usage->folder, item));
  if (usage->kind == USAGE_FOLDERS && !str_in(item, "SYSTEM BEFORE AFTER"))
    VEC_PUSH(arena, &self->words,
             str_concat(arena, STR("-I"), path_resolve(arena, usage->folder, item)));
  if (usage->kind == USAGE_MACROS)
    VEC_PUSH(arena, &self->words,
             str_starts_with(item, STR("-D")) ? item : str_concat(arena, STR("-D"), item));
  if (usage->kind == USAGE_OPTIONS && str_starts_with(item, STR("SHELL:")))
    add_command_text(self, str_skip(item, strlen("SHELL:")));
  else if (usage->kind == USAGE_OPTIONS && str_contains(item, STR(" -")))
    add_command_text(self, item);
  else if (usage->kind == USAGE_OPTIONS)
    VEC_PUSH(arena, &self->words, str_trim(item));
  if (usage->kind == USAGE_LINKS && linked && map_add(arena, &self->visited, item) &&
      reading_enter(self->reading)) {
    gather(self, &linked->usages, false);
    reading_leave(self->reading);
  }
}

static void gather(FlagGatherer *self, const TargetUsageVec *usages, bool is_own) {
  VEC_EACH (const TargetUsage, usage, usages) {
    if (is_own ? !usage->is_own : !usage->is_interface) continue;
    StrVec items = split_at(self->reading->arena,
                            generator_expand(self->reading, usage->list, self->language), ";");
    VEC_EACH (const Str, item, &items)
      if (reading_spend(self->reading, usage->folder.len)) gather_item(self, usage, *item);
  }
}

static Str language_of(const CMakeTargets *self, Str path) {
  if (file_kind(path) == FILE_DEVICE_UNIT || map_get(&self->gpu_sources, path)) return STR("CUDA");
  if (file_kind(path) != FILE_HOST_UNIT) return STR("");
  return str_is(path_extension(path), "c") ? STR("C") : STR("CXX");
}

static void add_units(const CMakeTargets *self, Reading *reading, const CMakeTarget *target,
                      Str language) {
  Arena *arena = reading->arena;
  const CMakeDirectory *directory = target->directory;
  bool is_gpu = str_is(language, "CUDA"), is_c = str_is(language, "C");
  FlagGatherer gatherer = {self, reading, language};
  VEC_PUSH(arena, &gatherer.words, is_gpu ? STR("nvcc") : STR("cc"));
  add_command_text(&gatherer, is_gpu ? directory->cuda_flags
                              : is_c ? directory->c_flags
                                     : directory->cxx_flags);
  Str standard = is_gpu && target->cuda_standard.len ? target->cuda_standard : target->cxx_standard;
  if (standard.len && !is_c)
    VEC_PUSH(arena, &gatherer.words, str_concat(arena, STR("-std=c++"), standard));
  gather(&gatherer, &directory->usages, true);
  gather(&gatherer, &target->usages, true);
  /* As hipls.cmake does. */
  VEC_EACH (Str, word, &gatherer.words)
    if (is_gpu && str_contains(*word, STR("-std=")) &&
        str_in(str_skip(*word, word->len - 2), "98 03 0x 11"))
      *word = STR("-std=c++" LEAST_HIP_STANDARD);
  VEC_EACH (const Str, path, &gatherer.sources)
    if (str_eq(language_of(self, *path), language))
      reading_add_unit(reading, *path, (BuildUnit){path_folder(*path), gatherer.words, is_gpu});
}

void targets_add_units(const CMakeTargets *self, Reading *reading) {
  VEC_EACH (const MapEntry, target, &self->by_name)
    for (Str languages = STR("CUDA CXX C"); languages.len && reading_spend(reading, 0);)
      add_units(self, reading, target->value, str_cut(&languages, ' '));
}
