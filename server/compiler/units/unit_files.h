/* The project's files that one translation unit reads, each with its port, and the unit's flags. */
#pragma once

#include "compiler/units/unit_cache.h"

typedef struct SourceFile {
  PortedFile *ported_file;
  const struct SourceFile *includer; /* the first; NULL for a file that no #include leads to */
  uint32_t included_at;              /* in the includer's original text */
} SourceFile;

typedef struct {
  Arena *arena;
  UnitCache *unit_cache;
  SourceFile *main; /* if a header, its `includer` gives it a context and flags */
  VEC(SourceFile *) files;
  Map by_path;
  CompileFlags flags;
  FlagOrigin origin;
  ProblemVec problems;
  Map generated;         /* see FileFlags */
  StrVec assumed_macros; /* among `flags`, though no setting or command has them */
  Dialect dialect;
  bool uses_gpu;
  Map searched[2]; /* private */
} UnitFiles;

/* `text` is copied. The result lives in `arena`, and holds its PortedFiles until it is released. */
UnitFiles *unit_files_gather(Arena *arena, UnitCache *unit_cache, Str path, Str text);
void unit_files_release(UnitFiles *self);

/* NULL for a header of the system or a toolkit. */
SourceFile *unit_files_find(const UnitFiles *self, Str path);

/* Takes in a header that the compiler reached, if it is the project's and new. True if so. */
bool unit_files_add(UnitFiles *self, Str path);

/* Whether the project's own build files are all that can tell of its macros. */
bool unit_files_flags_are_unknown(const UnitFiles *self);

/* Whether the file is included inside braces, so that it cannot be parsed by itself. */
bool unit_files_main_is_fragment(const UnitFiles *self);

/* Whether no port changes a byte of the unit. */
bool unit_files_are_hip(const UnitFiles *self);

/* A path as the user knows it: from the project's root, or from a toolkit's include folder. */
Str unit_files_show_path(const UnitFiles *self, Str path);
