/*
 * CMake files, Makefiles and setup.py. They yield the engine's own findings, so patches, silencing
 * and review marks work as for source files. Nothing here does I/O, and any thread may call it.
 */
#pragma once

#include "buildfiles/script/build_tree.h"
#include "buildfiles/toolchain/guarded_ptx.h"
#include "buildfiles/toolchain/pretended_toolkit.h"
#include "engine/choose_fixes.h"

/* By the file's name alone. */
BuildKind build_file_kind(Str path);

static inline bool is_build_file(Str path) { return build_file_kind(path) != BUILD_NONE; }

/*
 * `path` must be a build file's; `tree` may be NULL. The result's Source has the text and its
 * comments, and no tokens.
 */
Analysis *build_file_analyze(Arena *arena, Str path, Str text, const Options *options,
                             const BuildTree *tree);

CMakeTraits cmake_file_traits(Arena *arena, Str text, const Options *options);

/* False for a CMake file that other builds read, where hipls.cmake is not at hand. */
bool cmake_module_serves(Str path);

/* Markdown on what is at `offset`, whose bytes go to `range`; empty if it is not CUDA's. */
Str build_file_hover(Arena *arena, const Analysis *analysis, uint32_t offset, Range *range);

/* Which of the `.cu` files that a build file spells out keep their names. */
typedef struct {
  void *self;
  /* `path` is resolved against the build file. If there is no such file, its last part decides. */
  bool (*stays)(void *self, Str path);
  /* May be NULL. It tells "my kernel.cu", a file that stays, from a mention of kernel.cu. */
  bool (*exists)(void *self, Str path);
} Renaming;

/*
 * The edits that turn `.cu` into `.hip` in names, globs and pattern rules. `path` must be a build
 * file's, and `text` its ported text. `renaming` may be NULL, when every file is renamed.
 */
Patch build_file_rename_sources(Arena *arena, Str path, Str text, const Renaming *renaming);
