/* What a survey of a build reads, and what it finds. */
#pragma once

#include "base/map.h"

typedef struct {
  Str name;
  bool is_folder;
} SurveyEntry;

typedef VEC(SurveyEntry) SurveyEntryVec;

/* The files that a survey may look at. Paths are absolute and resolved. */
typedef struct {
  void *self;
  bool (*read)(void *self, Arena *arena, Str path, Str *text); /* false if it cannot be read */
  bool (*exists)(void *self, Str path);
  SurveyEntryVec (*list)(void *self, Arena *arena, Str folder); /* empty on failure */
} SurveyDisk;

/* The first command that compiles a source. */
typedef struct {
  Str folder;   /* where relative paths start */
  StrVec words; /* the compiler, and then its flags */
  bool is_gpu;  /* compiled as CUDA or HIP */
} BuildUnit;

typedef struct {
  Map units;     /* a source's path to its BuildUnit* */
  Map generated; /* the path of a header that the build writes, to a Str* of its text */
} BuildSurvey;

/* The name of the build folder that a survey imagines in the top folder of a CMake build. */
#define IMAGINED_BUILD_FOLDER ".hipls-imagined-build"
