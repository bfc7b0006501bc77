/* What a build system says that it makes, once it has evaluated the build files. */
#pragma once

#include "base/map.h"

/* A line of a file. The path is absolute, or empty when the place is unknown. */
typedef struct {
  Str path;
  uint32_t line, column; /* from 1; 0 when unknown */
} BuildPlace;

typedef enum {
  COMPILER_HOST,
  COMPILER_HIP,
  COMPILER_NVCC,
} CompilerKind;

/* One run of a compiler on one source. */
typedef struct {
  Str source, folder; /* absolute */
  StrVec words;       /* the command, from the compiler's name on */
  CompilerKind compiler;
  BuildPlace recipe; /* with Make: the first line of the recipe that runs it */
} CompileStep;

typedef VEC(const CompileStep *) CompileStepVec;

typedef enum { TARGET_OBJECTS, TARGET_ARCHIVE, TARGET_LIBRARY, TARGET_PROGRAM } BuildTargetKind;

/* A target of CMake, or a command of a Makefile that compiles, archives or links. */
typedef struct {
  Str name; /* as the build system calls it */
  BuildTargetKind kind;
  BuildPlace place;
  StrVec outputs;       /* absolute; several only for objects */
  CompileStepVec units; /* those whose objects go straight into the outputs */
  bool is_wanted;       /* false if the user has asked for other targets */

  /* With CMake. */
  Str lists;         /* the CMakeLists.txt of the folder that defines it */
  StrVec uncompiled; /* sources that it lists, and for which CMake knows no compiler */
  bool links_as_hip;
  bool has_gcc_lto; /* some of its objects hold no machine code, only GCC's own form */
} BuildTarget;

/* Start zeroed. */
typedef struct {
  VEC(BuildTarget *) targets;
  CompileStepVec units;
  StrVec inputs; /* with CMake: the files that it read, templates among them */
  bool has_hip;  /* with CMake: the language is enabled */
} BuildModel;
