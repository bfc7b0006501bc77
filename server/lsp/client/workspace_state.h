/* The data of the workspace index. background/ keeps it up to date. */
#pragma once

#include "edits/analysis.h"

#include <uv.h>

typedef struct {
  Str path;
  Str folder; /* the workspace folder that holds it */
  uint64_t stamp;
  bool is_stale;
  Tally tally; /* on disk: an open document has its own */
  uint32_t diagnostics_hash;
  uint32_t most_diagnostics, shown_diagnostics; /* that it could show, and that it does */
} WorkspaceFile;

typedef VEC(WorkspaceFile) WorkspaceFileVec;

typedef struct {
  StrVec folders;
  bool is_active;         /* some CUDA or HIP has been seen */
  WorkspaceFileVec files; /* by path */
  size_t analysed_files;  /* how often the index has taken a file's results */
  bool is_analysing;      /* the index thread has some files, which no longer count as stale */

  /* Private. */
  Arena arena; /* of `files` */
  size_t first_stale, stale_count;
  bool has_started, has_files, was_indexed, is_listing, needs_listing;
  struct IndexThread *thread; /* NULL until it has a task */
  bool needs_new_projects;    /* the thread does, before its next task */
  size_t shown_diagnostics;   /* the sum over `files` */
  uv_timer_t timer;
  uv_timer_cb look_at_disk; /* what the timer calls */
  uint64_t listing_ms, last_activity, stale_since;
  struct ProgressBar *progress;
  size_t progress_total;
} Workspace;
