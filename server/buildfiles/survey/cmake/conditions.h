/* The conditions of if() and while(). Private. */
#pragma once

#include "buildfiles/survey/cmake/values.h"

typedef struct {
  Str text;
  bool is_quoted;
} ConditionWord;

typedef VEC(ConditionWord) ConditionWordVec;

/* `words` are expanded, with the parentheses among them. `targets` is the set of their names. */
bool condition_holds(CMakeScope *scope, const Map *targets, const ConditionWordVec *words);
