/*
 * hipls.cmake, which stands in for the CUDA toolkit and translates a CMake build as CMake evaluates
 * it. Its text is the .cmake files here, in order, with each @NAME@ filled in.
 */
#pragma once

#include "buildfiles/toolchain/pretended_toolkit.h"
#include "model/options.h"

typedef struct {
  Str header_folder;  /* of hipls's headers, from the module's folder */
  StrVec definitions; /* the macros by which the project itself chooses AMD's code */
  bool gpu_code_needs_rocprim, host_code_needs_rocprim;
} CMakeModuleSettings;

Str cmake_module_text(Arena *arena, const Options *options, const CMakeModuleSettings *settings);
