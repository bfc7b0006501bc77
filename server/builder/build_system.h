/* Drives the project's own CMake or make. This runs the project's code. */
#pragma once

#include "builder/build_result.h"
#include "builder/log_errors.h"
#include "buildfiles/script/build_tree.h"

/* hipls's own folder within the build folder. */
#define BUILD_RECORDS "hipls-build"

typedef struct {
  Arena *arena;
  const BuildRequest *request;
  BuildKind kind;    /* CMake or Make */
  Str top_file;      /* the CMakeLists.txt or the Makefile at which the build starts */
  Str folder;        /* the ported one, where relative arguments start */
  Str binary_folder; /* CMake's; make builds where its Makefile says */
  Str records;       /* the folder for logs */
  StrVec gpus;       /* those that the products must have code for */

  /* Private. */
  Str program, configuration;
  StrVec variables, configure_words, build_words, targets;
} BuildSystem;

typedef struct {
  bool has_succeeded, was_cancelled;
  Str failure;        /* why the program could not be run, as a phrase; else empty */
  LogErrorVec errors; /* never empty if it ran to its end and failed */
  Str log;
} BuildStep;

/*
 * The CMakeLists.txt or Makefile at which a build of `file_set`'s folder starts; else empty.
 * `arguments` decide where there are both, and may name another with -S, -C or -f.
 */
Str build_system_top_file(Arena *arena, const FileSet *file_set, const StrVec *arguments);

/* Set the members up to `records` first. Returns why it cannot build, as a phrase; else empty. */
Str build_system_prepare(BuildSystem *self, const Settings *settings);

/* CMake configures, and make says what it would do. `model` is filled anew. */
BuildStep build_system_plan(BuildSystem *self, BuildModel *model);

/* Builds. With make, `model` also gets the commands that only the real run shows. */
BuildStep build_system_build(BuildSystem *self, BuildModel *model);
