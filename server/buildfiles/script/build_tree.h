/* The kinds of build file, and what their checks may ask about the project. */
#pragma once

#include "base/vec.h"

typedef enum { BUILD_NONE, BUILD_CMAKE, BUILD_MAKE, BUILD_PYTHON } BuildKind;

/* The hipls.cmake that translates a CMake file's build, or that is about to be written. */
typedef struct {
  Str path; /* empty if there is none */
  bool uses_findcuda;
} CMakeModulePlace;

/* What one CMake file says of its build, outside the branches that it keeps for NVIDIA. */
typedef struct {
  bool has_project, has_minimum; /* project() and cmake_minimum_required() */
  bool uses_cuda, uses_findcuda, uses_hip, includes_module;
} CMakeTraits;

/* The source files around a build file. The calls are slow, and made in rare cases only. */
typedef struct BuildTree {
  void *self;
  Str root;
  StrVec (*source_paths)(void *self); /* absolute and sorted */
  /* False if the file cannot be read. */
  bool (*read)(void *self, Arena *arena, Str path, Str *text);
  /* ptx_enabled_by(), or what it gave for another build file. */
  Str (*ptx_note)(const struct BuildTree *tree, Arena *arena, Str macro);
  /* tree_includes_rocprim(), or what it gave for another build file. */
  bool (*needs_rocprim)(const struct BuildTree *tree);
  CMakeModulePlace cmake_module;
} BuildTree;
