/* What the parses of one project share. Not for two threads at once. Free it before the project. */
#pragma once

#include "compiler/units/ported_file.h"
#include "project/toolchain/compile_commands.h"

#include <stdatomic.h>

/* How far to look for include folders and build files above a root that is no checkout. */
enum { LEVELS_ABOVE_ROOT = 3 };

bool is_checkout(Arena *arena, Str folder);
bool has_file(Arena *arena, Str folder, Str name);

typedef struct {
  Project *project;
  CompileCommands *commands;
  Str cuda_path;                   /* empty without a toolkit */
  bool with_review;                /* ports take the review fixes too */
  const Map *repairs;              /* a path to its FileRepairs*; may be NULL */
  const atomic_bool *is_abandoned; /* nobody wants the result of the present work; may be NULL */

  /* Private. */
  Arena arena, ported_file_arena;
  Map ported_files, includers, assumed_macros;
  size_t ported_file_bytes;
} UnitCache;

/* Borrows `project`. unit_cache_free() takes NULL. */
UnitCache *unit_cache_new(Project *project, bool with_review);
void unit_cache_free(UnitCache *self);

static inline const Settings *unit_cache_settings(const UnitCache *self) {
  return project_settings(self->project);
}

static inline bool unit_cache_is_abandoned(const UnitCache *self) {
  return self->is_abandoned && atomic_load(self->is_abandoned);
}

/* A new reference to the port of `text`, with the file's repairs. It is not kept. */
PortedFile *unit_cache_port(const UnitCache *self, Str path, Str text);

/*
 * A new reference to the port of a header as it is now; NULL if it cannot be read, or the work is
 * abandoned. A change in one header bears on the ports of others, so it sets `*has_changed`: ask
 * for all of them again.
 */
PortedFile *unit_cache_header(UnitCache *self, Str path, bool *has_changed);

/* The nearest translation unit that includes `header`, a CUDA one if there is any; else empty. */
Str unit_cache_includer(UnitCache *self, Str header);

/* Whether a build file beside or above `path` passes -D`macro`. */
bool unit_cache_build_defines(UnitCache *self, Str path, Str macro);

/* The macros that a file was found to need, and that its build passes. */
StrVec unit_cache_assumed_macros(const UnitCache *self, Str path);
void unit_cache_assume_macro(UnitCache *self, Str path, Str macro);
