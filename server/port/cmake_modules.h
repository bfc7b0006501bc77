/* Decides which CMake builds of a port get a hipls.cmake, and writes those. */
#pragma once

#include "buildfiles/buildfiles.h"
#include "port/generated_headers.h"

typedef struct {
  Map by_file;   /* a CMake file's path to the PlannedModule* of its build */
  Map untouched; /* the set of vendored CMake files that the build does not need ported */
  Map by_path;   /* a module's own path to its PlannedModule* */
  bool gpu_code_needs_rocprim, host_code_needs_rocprim;
} CMakeModules;

/*
 * A build gets one if its top CMakeLists.txt is among the files, and it needs CUDA even on AMD.
 * Other builds are ported line by line, unless they have the module already.
 */
CMakeModules cmake_modules_plan(Arena *arena, const FileSet *file_set);

/* As file_set_analyze(), for a file whose build may be about to get the module. Any thread may ask.
 */
const Analysis *cmake_modules_analyze(const CMakeModules *self, Arena *arena,
                                      const FileSetItem *file, Str text);

/* Tells that the port of `file` includes its build's module. */
void cmake_modules_note_include(CMakeModules *self, const FileSetItem *file);

/* Tells that `file` includes Thrust or CUB. */
void cmake_modules_note_rocprim(CMakeModules *self, const FileSetItem *file);

/* Adds the modules that are included and missing to the plan. `switches` is a set of macros. */
void cmake_modules_finish(const CMakeModules *self, const SharedHeaders *headers,
                          const Map *switches, Plan *plan);
