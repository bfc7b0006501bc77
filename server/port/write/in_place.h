/*
 * Carries a plan out on disk, and takes it back. Whenever either is stopped, each file is whole,
 * in its old state or its new one, and an undo restores the tree.
 */
#pragma once

#include "port/plan.h"

#define BACKUP_SUFFIX ".prehip"

typedef struct {
  size_t files;        /* changed, created or restored */
  ProblemVec problems; /* each names a file that was left as it is, and why */
} Outcome;

/*
 * Records the run in `root`/.hipls-undo, and writes nothing outside `root`. A file that no longer
 * holds its `before` is left alone. On a full disk nothing changes.
 */
Outcome changes_write(Arena *arena, Str root, const ChangeVec *changes, bool with_backups);

/* Whether `root` has a run to take back. */
bool can_undo(Arena *arena, Str root);

/* The nearest such folder at or above `folder`, within its checkout; else empty. */
Str undo_root_above(Arena *arena, Str folder);

/* Takes back the last run. It stays on record until each of its files is restored. */
Outcome undo_last_run(Arena *arena, Str root);
