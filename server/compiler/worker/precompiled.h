/* HIP's headers, precompiled once into the cache and shared by all workers. */
#pragma once

#include "compiler/worker/libclang.h"

/* What Clang reads before the first line of every HIP file. */
#define HIP_WRAPPER_HEADER "__clang_hip_runtime_wrapper.h"

/* What a unit begins with. Without text, arguments or a folder, nothing is precompiled. */
typedef struct {
  Str text;
  StrVec arguments; /* a NUL follows each */
  Str cache_folder;
} Opening;

/* The path of its precompiled header, which is built if need be; empty if there can be none. */
Str precompiled_header(Arena *arena, CXIndex index, const Opening *opening, bool rebuilds);
