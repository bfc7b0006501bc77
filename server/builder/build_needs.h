/* What a target lacks, and the text that gives it to the target in CMake or in a Makefile. */
#pragma once

#include "builder/build_model.h"

typedef enum {
  NEED_LIBRARY,  /* the subject is its name after -l */
  NEED_HEADERS,  /* HIP's, for a host compiler */
  NEED_PACKAGE,  /* of CMake; the subject is the name after -l of its library */
  NEED_LANGUAGE, /* the subject is a source that CMake must compile as HIP */
  NEED_PIC,
  NEED_RDC,
  NEED_NO_LTO,
} BuildNeedKind;

typedef struct {
  BuildNeedKind kind;
  const BuildTarget *target; /* NULL for a package */
  Str subject;
} BuildNeed;

/* The name after -l of the library of ROCm or GCC that defines `symbol`; else empty. */
Str library_defining(Arena *arena, Str symbol);

/* The same for an imported target such as roc::hipblas. */
Str library_of_cmake_target(Str target);

/* What the repair does, as a phrase: "app now links hipblas". */
Str build_need_summary(Arena *arena, const BuildNeed *need);

/*
 * Whole lines for the end of the target's CMakeLists.txt, or for the place before the first use of
 * a package. `condition` may be empty, or else is what holds in a build for HIP. The result is
 * empty if the need cannot be written down safely.
 */
Str build_need_in_cmake(Arena *arena, const BuildNeed *need, Str condition);

/* The flags to add to the target's command; else empty. */
Str build_need_in_make(Arena *arena, const BuildNeed *need);

/*
 * The offset at which the compiler's command ends, in the recipe whose first line is `line`, from
 * 1. It is 0 unless the recipe has exactly one such command, and that is a simple one.
 */
uint32_t recipe_command_end(Arena *arena, Str makefile, uint32_t line);
