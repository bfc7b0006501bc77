/* What a project's CMake files and Makefiles say of its sources. Not for two threads at once. */
#pragma once

#include "buildfiles/survey.h"

/* Start with the root alone. It reads no file outside the root, and each build when first asked. */
typedef struct {
  Str root;

  /* Private. */
  Arena arena;
  Map by_folder; /* BuildSurvey* */
  Map stamps;    /* of each build file that was looked for */
} SurveyedBuilds;

typedef struct {
  const BuildUnit *unit; /* NULL if no build above the file compiles anything */
  bool is_listed;        /* else `unit` is that of the nearest file of its kind */
  const Map *generated;  /* of the same build; see BuildSurvey */
  Str build_folder;      /* where the build that lists it starts */
} SurveyedFile;

/* The outermost build that lists `path` counts. The result lasts until the builds are forgotten. */
SurveyedFile surveyed_builds_find(SurveyedBuilds *self, Str path);

bool surveyed_builds_have_changed(const SurveyedBuilds *self);

/* Frees all that it holds. It may be used again. */
void surveyed_builds_forget(SurveyedBuilds *self);
