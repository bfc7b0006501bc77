/* What a port is asked to do, and the changes that it comes to, for write/ or an editor to make. */
#pragma once

#include "engine/choose_fixes.h"
#include "port/file_set.h"
#include "project/parallel.h"

/* What becomes of one file. */
typedef struct {
  Str path;
  Str new_path; /* empty unless the file is renamed */
  bool is_new;  /* a header that hipls writes, and that is not there yet */
  Str before, after;
  Patch patch; /* of `before`; only its edits are filled in */
  /* For each edit: whether a port with safe fixes alone would lack it. NULL if none would. */
  const bool *needs_review;
  const uint32_t *fixes_by_edit; /* how many fixes begin in each edit; set with `needs_review` */
  size_t fixes;
  Str utf16; /* the file's bytes, if `before` was decoded from them; `after` is UTF-8 regardless */
} Change;

typedef VEC(Change) ChangeVec;

/* One file, while its analysis is at hand. */
typedef struct {
  const FileSetItem *file;
  const char *unreadable;   /* why it was skipped, as a phrase; nothing below is set then */
  const Analysis *analysis; /* NULL for a bystander */
  Change change;            /* with the whole of its patch; it may change nothing */
} FileResult;

/* Sees each file of a port. Either call may be NULL. */
typedef struct {
  void *self;

  /* On any thread. The result and all that it points to go into `kept`. */
  void *(*inspect)(void *self, Arena *scratch, Arena *kept, const FileResult *ported);

  /* One at a time, in the order of the files, unless the result is NULL. `kept` is then freed. */
  void (*collect)(void *self, const FileSetItem *file, void *result);
} Watcher;

typedef struct {
  bool with_review;     /* take the review fixes too, and mark each with a comment */
  bool renames;         /* .cu becomes .hip, in includes and build files too */
  bool inlines_support; /* write the support code that a file needs into it */
  bool is_streamed; /* the watcher takes the files, so the plan holds just the headers, changed or
                       not */
  unsigned jobs;    /* 0 for one on each core */
  Progress progress;
  Watcher watcher;
  bool prints_text;   /* no header can be written, not even that of the header style */
  bool stays_in_base; /* a new header goes into the tree's base, if its own folder is outside */
} PlanRequest;

typedef struct {
  ChangeVec changes;           /* in the order of the files; the shared headers come last */
  ProblemVec skipped;          /* files that could not be read or renamed, and why */
  ProblemVec notes;            /* for a person to look at */
  size_t unreadable;           /* how many of `skipped` could not be read */
  size_t changed;              /* files, without the shared headers */
  size_t fixes, reviews, left; /* fixes made; those of them to review; findings left to a person */
  bool was_cancelled;          /* the rest is incomplete then */
} Plan;

static inline bool change_is_empty(const Change *self) {
  return self->patch.edits.len == 0 && self->new_path.len == 0 && self->utf16.len == 0;
}

static inline Str change_bytes_before(const Change *self) {
  return self->utf16.len ? self->utf16 : self->before;
}
