/* CMake's targets, and the flags that their sources get. Private. */
#pragma once

#include "buildfiles/survey/cmake/values.h"

typedef enum { USAGE_SOURCES, USAGE_FOLDERS, USAGE_MACROS, USAGE_OPTIONS, USAGE_LINKS } UsageKind;

/* A list that may still hold generator expressions. */
typedef struct {
  UsageKind kind;
  Str list, folder;
  bool is_own, is_interface;
} TargetUsage;

typedef VEC(TargetUsage) TargetUsageVec;

/* What one CMakeLists.txt sets for all its targets. */
typedef struct {
  TargetUsageVec usages;
  Str c_flags, cxx_flags, cuda_flags; /* as they are at its end */
} CMakeDirectory;

typedef struct {
  Map by_name;
  Map gpu_sources; /* the set of files whose language is set to CUDA or HIP */
} CMakeTargets;

/* Ignores a command that says nothing of targets. */
void targets_apply(CMakeTargets *self, CMakeScope *scope, CMakeDirectory *directory,
                   const CMakeCall *call);

void directory_finish(CMakeDirectory *self, const CMakeScope *scope);

/* Once all directories are finished. */
void targets_add_units(const CMakeTargets *self, Reading *reading);
