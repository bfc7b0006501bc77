/* A Makefile's variables and functions. Private. */
#pragma once

#include "buildfiles/survey/reading.h"

typedef struct {
  Str text;
  bool is_recursive; /* expanded on each use */
  bool is_being_expanded;
} MakeValue;

typedef struct MakeScope {
  Reading *reading;
  const struct MakeScope *parent;
  Str folder;
  Map variables;
  StrVec *evaluated; /* gets the text of each $(eval) */
} MakeScope;

/* An empty scope inside `self`. */
MakeScope make_scope_inside(const MakeScope *self);

/* NULL for a variable that is not defined. */
MakeValue *make_scope_find(const MakeScope *self, Str name);
void make_scope_set(MakeScope *self, Str name, MakeValue value);

Str make_expand(const MakeScope *self, Str text);
StrVec make_expand_words(const MakeScope *self, Str text);

/* Whether `word` matches `pattern`, in which % stands for `*stem`. */
bool make_pattern_matches(Str pattern, Str word, Str *stem);
Str make_pattern_fill(Arena *arena, Str pattern, Str stem);

/* Cuts `*rest` at its first `separator` outside references. */
Str make_cut(Str *rest, char separator);
