#include "buildfiles/cmake/command.h"

#include <assert.h>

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
  assert(first + count <= self->command->arguments.len);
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
  if (self->defines_platform || self->script->has_module) return;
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

void add_nvcc_defaults(CMake *self, Fix *fix) {
  add_line_after(self, fix,
                 "add_compile_options(\"$<$<COMPILE_LANGUAGE:HIP>:SHELL:-Xarch_device -O3 "
                 "-fno-strict-aliasing>\")");
}
