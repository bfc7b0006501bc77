/* A Makefile's rules, and the compile commands that they lead to. Private. */
#pragma once

#include "buildfiles/survey/make/values.h"

typedef struct {
  StrVec targets, prerequisites;
  Str static_pattern; /* of `targets: pattern: prerequisites`; else empty */
  StrVec recipe;      /* not yet expanded */
} MakeRule;

typedef struct {
  VEC(MakeRule *) rules;
  StrVec search_folders; /* of vpath */
} MakeRules;

/* Adds the units of every target, the first one's first. Gives the folders of recursive makes. */
StrVec make_rules_add_units(const MakeRules *self, const MakeScope *scope);
