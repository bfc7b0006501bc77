/* CMake files. Private. */
#pragma once

#include "buildfiles/script/command_words.h"

typedef struct {
  Range range; /* as written */
  Range inner; /* without quotes or brackets */
} Argument;

/* There is one for each Statement. Inner parentheses are left out. */
typedef struct {
  Range name_range;
  Str name; /* in lower case */
  VEC(Argument) arguments;
  size_t first_value; /* after the variable that it writes; 0 if it writes none */
  bool names_toolkit; /* has cuda, nvcc or hip in it, in any case; most checks need one */
} CMakeCommand;

typedef VEC(CMakeCommand) CMakeCommandVec;

typedef enum {
  VARIABLE_IS_SET = 1,
  VARIABLE_HAS_DEVICE_SOURCES = 2,
  VARIABLE_HAS_OTHER_ITEMS = 4,
  VARIABLE_HAS_LANGUAGE = 8, /* some command sets LANGUAGE on its items */
  VARIABLE_IS_FOR_NVCC = 16,
  VARIABLE_IS_STRING = 32, /* of flags between blanks, and no list */
  VARIABLE_IS_JOINED = 64, /* a list that was made into one item */
} VariableTrait;

typedef struct {
  Script *script;
  const CMakeCommand *command; /* the current one */
  Map traits;                  /* name to unsigned* of VariableTrait */
  Map with_language;           /* the arguments of commands that set LANGUAGE */
  Map own_targets;
  Str header_scope; /* of the current command, once asked for */

  Str link_keyword; /* CUDA_LINK_LIBRARIES_KEYWORD */
  bool enables_cuda, has_host_language, defines_platform;
} CMake;

static inline bool argument_is_quoted(const Argument *self) {
  return self->inner.start > self->range.start;
}

static inline LiteralKind argument_literal(const Script *script, const Argument *self) {
  if (!argument_is_quoted(self)) return LITERAL_CMAKE_UNQUOTED;
  return script->text.ptr[self->range.start] == '"' ? LITERAL_CMAKE_QUOTED : LITERAL_VERBATIM;
}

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

/* What the file does with its variables (survey.c). */
void cmake_survey(CMake *self, const CMakeCommandVec *commands);
unsigned variable_traits(const CMake *self, Str name);
bool command_is_for_nvcc(const CMake *self);
bool names_device_source(Str argument);

/* Deletes `count` arguments, or the whole command. */
void delete_arguments(CMake *self, Fix *fix, size_t first, size_t count);
void delete_command(CMake *self, Fix *fix);

/* Adds a line after the current command. */
void add_line_after(CMake *self, Fix *fix, const char *format, ...) PRINTF_LIKE(3);

/* Has `fix` define the platform's macro, which host files need beside HIP's headers. */
void require_platform_macro(CMake *self, Fix *fix);

/* The checks of the current command, in the order that they run. */
void cmake_check_packages(CMake *self);
void cmake_check_language(CMake *self);
void cmake_check_settings(CMake *self);
void cmake_check_sources(CMake *self);
void cmake_check_words(CMake *self);
void cmake_check_variables(CMake *self);
