/* CMake's variables, and the text that refers to them. Private. */
#pragma once

#include "buildfiles/survey/reading.h"

typedef struct CMakeScope {
  Reading *reading;
  struct CMakeScope *parent; /* the outermost is the cache */
  Map variables;
} CMakeScope;

/* A command with its arguments expanded. */
typedef struct {
  Str name; /* in lower case */
  StrVec arguments;
} CMakeCall;

/* Empty past the last. */
static inline Str call_word(const CMakeCall *self, size_t index) {
  return index < self->arguments.len ? self->arguments.items[index] : STR("");
}

/* The index of the first argument that is one of `words`, from `from`; else their count. */
size_t call_find(const CMakeCall *self, size_t from, const char *words);

/* The arguments from `first` up to `end`, as one list. */
Str call_list(Arena *arena, const CMakeCall *self, size_t first, size_t end);

/* The pointer is NULL for a variable that is not defined; setting such a value undefines it. */
Str scope_get(const CMakeScope *self, Str name);
void scope_set(CMakeScope *self, Str name, Str value);
CMakeScope *scope_cache(CMakeScope *self);

/* `path` as seen from the current source folder. */
Str scope_resolve(const CMakeScope *self, Str path);

/* Replaces references and escapes. */
Str scope_expand(const CMakeScope *self, Str text);

bool is_false_constant(Str value);

/* Searches as CMake does, and sets CMAKE_MATCH_n. A costly or faulty pattern matches nothing. */
bool scope_match(CMakeScope *self, Str pattern, Str text);

/* Evaluates generator expressions for a source of `language`: "C", "CXX" or "CUDA". */
Str generator_expand(Reading *reading, Str text, Str language);
