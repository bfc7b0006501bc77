#include "buildfiles/cmake/variable_uses.h"

unsigned variable_traits(const CMake *self, Str name) {
  const unsigned *traits = map_get(&self->traits, name);
  return traits ? *traits : 0;
}

static void add_traits(CMake *self, Str name, unsigned traits) {
  if (name.len == 0) return;
  void **slot = map_slot(self->script->arena, &self->traits, name);
  if (!*slot) *slot = ARENA_NEW(self->script->arena, unsigned);
  *(unsigned *)*slot |= traits;
}

static void add_traits_to_references(CMake *self, Range range, unsigned traits) {
  while (range.start < range.end) {
    Range name = script_next_name(self->script, &range);
    if (name.start >= 2 && self->script->text.ptr[name.start - 1] == '{')
      add_traits(self, script_text(self->script, name), traits);
  }
}

bool names_device_source(Str argument) {
  return str_ends_with(argument, STR(".cu")) && argument.len > 3 && argument.ptr[0] != '-';
}

bool command_is_for_nvcc(const CMake *self) {
  static const char *const SIGNS[] = {"cmake_cuda_flags",
                                      "cmake_hip_flags",
                                      "language:cuda",
                                      "language:hip",
                                      "lang_and_id:cuda",
                                      "nvcc",
                                      "hipcc",
                                      "{cmake_cuda_compiler}"};
  Str text = script_text(self->script, self->script->current->range);
  bool is_for_nvcc = str_starts_with(self->command->name, STR("cuda_")) ||
                     (variable_traits(self, written_variable(self, NULL)) & VARIABLE_IS_FOR_NVCC);
  for (size_t i = 0; self->command->names_toolkit && !is_for_nvcc && i < COUNT_OF(SIGNS); i++)
    is_for_nvcc = str_contains_ignoring_case(text, SIGNS[i]);
  return is_for_nvcc && !str_contains(text, STR("CMAKE_COMMAND")) &&
         !str_starts_with(self->command->name, STR("externalproject"));
}

static unsigned traits_of_item(const CMake *self, Str item) {
  const unsigned of_items = VARIABLE_HAS_DEVICE_SOURCES | VARIABLE_HAS_OTHER_ITEMS;
  if (str_in(item, "CONFIGURE_DEPENDS IN ITEMS LISTS PARENT_SCOPE")) return 0;
  if (names_device_source(item)) return VARIABLE_HAS_DEVICE_SOURCES;
  if (str_contains(item, STR(".cu;")) || str_ends_with(item, STR(".cu>")) ||
      str_ends_with(item, STR(".cu*")) || str_ends_with(item, STR(".c*")))
    return of_items;
  Str name = referenced_variable(item);
  unsigned traits = variable_traits(self, name.len ? name : item);
  return traits & VARIABLE_IS_SET ? traits & of_items : VARIABLE_HAS_OTHER_ITEMS;
}

static void record_assignment(CMake *self) {
  size_t first = 0;
  Str name = written_variable(self, &first);
  if (name.len == 0) return;
  unsigned traits = 0;
  bool is_new = command_is(self, "set file");
  for (size_t i = first; i < self->command->arguments.len; i++) {
    if (str_eq(referenced_variable(argument_text(self, i)), name)) continue;
    traits |= traits_of_item(self, argument_text(self, i));
    if (argument_is_quoted(&self->command->arguments.items[i]) &&
        str_contains(argument_text(self, i), STR(" ")))
      add_traits_to_references(self, self->command->arguments.items[i].inner, VARIABLE_IS_STRING);
  }
  /* A list that is only added to may have come from elsewhere. */
  if (!is_new && !(variable_traits(self, name) & VARIABLE_IS_SET) && !command_is(self, "foreach"))
    traits |= VARIABLE_HAS_OTHER_ITEMS;
  add_traits(self, name, traits | VARIABLE_IS_SET);
  if (str_is(name, "CUDA_LINK_LIBRARIES_KEYWORD")) self->link_keyword = argument_text(self, first);
}

static void record_definitions(CMake *self) {
  Arena *arena = self->script->arena;
  size_t count = self->command->arguments.len;
  record_assignment(self);
  if (command_is(self, "list") && str_is(argument_text(self, 0), "JOIN"))
    add_traits(self, argument_text(self, 3), VARIABLE_IS_JOINED);
  if (command_is(self, "string") && str_in(argument_text(self, 0), "REPLACE JOIN"))
    add_traits(self, argument_text(self, str_is(argument_text(self, 0), "JOIN") ? 2 : 3),
               VARIABLE_IS_JOINED);
  if (command_is(self, "find_library find_path find_program option get_filename_component"))
    add_traits(self, argument_text(self, 0), VARIABLE_IS_SET | VARIABLE_HAS_OTHER_ITEMS);
  if (command_is(self, "add_library cuda_add_library") && count)
    map_add(arena, &self->own_targets, argument_text(self, 0));
  if (self->script->current->vendor == VENDOR_NVIDIA) return;
  if (command_is(self, "project enable_language")) {
    size_t first = command_is(self, "project");
    self->enables_cuda |= find_argument(self, first, "CUDA") < count;
    self->has_host_language |= find_argument(self, first, "C CXX") < count;
  }
  if (command_is(self, "find_package"))
    self->enables_cuda |= str_is(argument_text(self, 0), "CUDA");
  self->defines_platform |=
      find_argument(self, 0, "__HIP_PLATFORM_AMD__ -D__HIP_PLATFORM_AMD__") < count;
}

/* A use follows its assignments, so one pass from the end takes traits back to all of them. */
static void record_uses(CMake *self) {
  Range range = self->script->current->range;
  if (str_find_char(script_text(self->script, range), '{') != STR_NPOS && command_is_for_nvcc(self))
    add_traits_to_references(self, range, VARIABLE_IS_FOR_NVCC);
  if ((command_is(self, "add_custom_command add_custom_target") && command_is_for_nvcc(self)) ||
      (variable_traits(self, written_variable(self, NULL)) & VARIABLE_IS_IN_COMMAND))
    add_traits_to_references(self, range, VARIABLE_IS_IN_COMMAND);
  size_t first = 0, end = self->command->arguments.len;
  bool sets_language = command_is(self, "set_source_files_properties set_property") &&
                       find_argument(self, 0, "LANGUAGE HIP_SOURCE_PROPERTY_FORMAT") < end;
  if (!sets_language &&
      !(variable_traits(self, written_variable(self, &first)) & VARIABLE_HAS_LANGUAGE))
    return;
  for (size_t i = first; i < end; i++) {
    if (argument_text(self, i).len)
      map_add(self->script->arena, &self->with_language, argument_text(self, i));
    /* The list that a port filters is filled anew for each target. */
    if (sets_language || !str_is(argument_text(self, 0), "HIP_SOURCES"))
      add_traits(self, referenced_variable(argument_text(self, i)), VARIABLE_HAS_LANGUAGE);
  }
}

void cmake_find_variable_uses(CMake *self, const CMakeCommandVec *commands) {
  for (size_t i = 0; i < 2 * commands->len; i++) {
    size_t index = i < commands->len ? i : 2 * commands->len - 1 - i;
    self->command = &commands->items[index];
    self->script->current = &self->script->statements.items[index];
    if (i < commands->len)
      record_definitions(self);
    else if (self->script->current->vendor != VENDOR_NVIDIA)
      record_uses(self);
  }
}
