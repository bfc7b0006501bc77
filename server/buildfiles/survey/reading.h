/* One pass over a build, with some of its options set. Private. */
#pragma once

#include "buildfiles/script/script.h"
#include "buildfiles/survey/build_units.h"

/* In a value, it stands for text that only running a program would give. */
#define UNKNOWN_TEXT "\x01"

typedef struct {
  Str name, value;
} BuildOption;

typedef struct {
  Arena *arena;
  const SurveyDisk *disk;
  BuildOption chosen;       /* as if given on the command line; the name may be empty */
  VEC(BuildOption) untried; /* other values that the build tests for */
  BuildSurvey survey;
  size_t gpu_units;
  size_t *work_left; /* shared between passes */
  unsigned depth;
  Map scripts, listings;
} Reading;

typedef struct {
  Script script;
  const void *syntax;
} ParsedScript;

/* Counts bytes made and steps taken. Once it is false, it stays so, and the pass must wind down. */
bool reading_spend(Reading *self, size_t work);

/* Brackets a recursive step. Call reading_leave() only if reading_enter() was true. */
bool reading_enter(Reading *self);
static inline void reading_leave(Reading *self) { self->depth--; }

const ParsedScript *reading_parse(Reading *self, ReadFunction *read, Str text);

/* NULL if the file cannot be read. */
const ParsedScript *reading_load(Reading *self, ReadFunction *read, Str path);

bool reading_exists(Reading *self, Str path);

/* Adds the paths that match an absolute pattern, in order. `recurses` is CMake's GLOB_RECURSE. */
void reading_glob(Reading *self, Str pattern, bool recurses, StrVec *paths);

void reading_note_option(Reading *self, Str name, Str value);

/* It drops the words that hold unknown text, and keeps a path's first unit. */
void reading_add_unit(Reading *self, Str path, BuildUnit unit);

/* Without empty items. */
StrVec split_at(Arena *arena, Str text, const char *separators);
Str join_with(Arena *arena, const Str *items, size_t count, Str separator);

/* Splits as a shell does, and removes the quotes. */
StrVec split_command(Arena *arena, Str text);
