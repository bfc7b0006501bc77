/* The builds that hipls cannot port: Meson, Autoconf, Bazel, qmake, Visual Studio and scripts. */
#pragma once

#include "port/unported.h"

typedef struct {
  Str path, text;
  FindingVec findings; /* one for each line that needs CUDA; none has a fix */
} BuildScript;

typedef VEC(BuildScript) BuildScriptVec;

/* Those among `files` that have such a line. */
BuildScriptVec build_scripts_check(Arena *arena, const FileSet *file_set, const UnportedVec *files);
