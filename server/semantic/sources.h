/* The project's files that one translation unit reads, each with its port, and the unit's flags. */
#pragma once

#include "semantic/codebase.h"

typedef struct SourceFile {
  Draft *draft;
  const struct SourceFile *includer; /* the first; NULL for a file that no #include leads to */
  uint32_t included_at;              /* in the includer's original text */
} SourceFile;

typedef struct {
  Arena *arena;
  Codebase *codebase;
  SourceFile *main; /* if a header, its `includer` gives it a context and flags */
  VEC(SourceFile *) files;
  Map by_path;
  CompileFlags flags;
  FlagOrigin origin;
  ProblemVec problems;
  StrVec assumed_macros; /* among `flags`, though no setting or command has them */
  Dialect dialect;
  bool uses_gpu;
  Map searched[2]; /* private */
} Sources;

/* `text` is copied. The result lives in `arena`, and holds drafts until it is released. */
Sources *sources_gather(Arena *arena, Codebase *codebase, Str path, Str text);
void sources_release(Sources *self);

/* NULL for a header of the system or a toolkit. */
SourceFile *sources_find(const Sources *self, Str path);

/* Takes in a header that the compiler reached, if it is the project's and new. True if so. */
bool sources_add(Sources *self, Str path);

/* Whether the project's own build files are all that can tell of its macros. */
bool sources_flags_are_unknown(const Sources *self);

/* Whether the file is included inside braces, so that it cannot be parsed by itself. */
bool sources_main_is_fragment(const Sources *self);

/* Whether no port changes a byte of the unit. */
bool sources_are_hip(const Sources *self);

/* A path as the user knows it: from the project's root, or from a toolkit's include folder. */
Str sources_show_path(const Sources *self, Str path);
