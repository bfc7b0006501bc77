/* What the parses of one project share. Not for two threads at once. Free it before the project. */
#pragma once

#include "project/compile_commands.h"
#include "semantic/draft.h"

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
  const atomic_bool *is_abandoned; /* nobody wants the result of the present work; may be NULL */

  /* Private. */
  Arena arena, draft_arena;
  Map drafts, includers, assumed_macros;
  size_t draft_bytes;
} Codebase;

Codebase *codebase_new(Project *project, bool with_review);
void codebase_free(Codebase *self);

static inline const Settings *codebase_settings(const Codebase *self) {
  return project_settings(self->project);
}

static inline bool codebase_is_abandoned(const Codebase *self) {
  return self->is_abandoned && atomic_load(self->is_abandoned);
}

/*
 * A new reference to the port of a header as it is now; NULL if it cannot be read, or the work is
 * abandoned. A change in one header bears on the ports of others, so it sets `*has_changed`: ask
 * for all of them again.
 */
Draft *codebase_header(Codebase *self, Str path, bool *has_changed);

/* The nearest translation unit that includes `header`, a CUDA one if there is any; else empty. */
Str codebase_includer(Codebase *self, Str header);

/* Whether a build file beside or above `path` passes -D`macro`. */
bool codebase_build_defines(Codebase *self, Str path, Str macro);

/* The macros that a file was found to need, and that its build passes. */
StrVec codebase_assumed_macros(const Codebase *self, Str path);
void codebase_assume_macro(Codebase *self, Str path, Str macro);
