/* The command that is being checked: questions about it, and edits to it. Private. */
#pragma once

#include "buildfiles/cmake/cmake.h"

typedef struct {
  Script *script;
  const CMakeCommandVec *commands;
  const CMakeCommand *command; /* the current one */
  Map traits;                  /* name to unsigned* of VariableTrait */
  Map with_language;           /* the arguments of commands that set LANGUAGE */
  Map own_targets;
  Str header_scope; /* of the current command, once asked for */

  Str link_keyword; /* CUDA_LINK_LIBRARIES_KEYWORD */
  bool enables_cuda, has_host_language, defines_platform;
} CMake;

/* Empty past the last. */
static inline Str argument_text(const CMake *self, size_t index) {
  return index < self->command->arguments.len
             ? script_text(self->script, self->command->arguments.items[index].inner)
             : STR("");
}

static inline Str argument_spelling(const CMake *self, size_t index) {
  return index < self->command->arguments.len
             ? script_text(self->script, self->command->arguments.items[index].range)
             : STR("");
}

static ALWAYS_INLINE bool command_is(const CMake *self, const char *names) {
  return str_in(self->command->name, names);
}

/* The index of the first argument that is one of `words`, from `from`; else their count. */
static ALWAYS_INLINE size_t find_argument(const CMake *self, size_t from, const char *words) {
  while (from < self->command->arguments.len && !str_in(argument_text(self, from), words)) from++;
  return from;
}

/* NAME of an argument that is just ${NAME}; else empty. */
Str referenced_variable(Str argument);

/* The variable that the current command writes, or empty; `first_value` may be NULL. */
Str written_variable(const CMake *self, size_t *first_value);

/* These add edits to `fix` that delete `count` arguments, which must exist, or the whole command.
 */
void delete_arguments(CMake *self, Fix *fix, size_t first, size_t count);
void delete_command(CMake *self, Fix *fix);

/* Adds a line after the current command. */
void add_line_after(CMake *self, Fix *fix, const char *format, ...) PRINTF_LIKE(3);

/* Has `fix` define the platform's macro, which host files need beside HIP's headers. */
void require_platform_macro(CMake *self, Fix *fix);

/* Has `fix` optimise device code and turn off strict aliasing, as nvcc does unasked. */
void add_nvcc_defaults(CMake *self, Fix *fix);
