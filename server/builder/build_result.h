/* What a build is asked to do, and what it comes to. */
#pragma once

#include "builder/build_model.h"
#include "port/file_set.h"
#include "project/parallel.h"

typedef struct {
  const FileSet *file_set; /* of one folder, as it was before the port. Its project must last */
  Str folder;              /* absolute: for the build's files and logs; it is created if need be */
  StrVec arguments;        /* for CMake or make */
  const json_t *overrides; /* as for project_new(); may be NULL */
  const json_t *flags;     /* see RepairRequest */

  bool in_copy;       /* port and build a copy below `folder`, and leave the project as it is */
  bool is_ported;     /* the caller has just ported the folder, so only repairs are left */
  uint64_t port_time; /* of that port in the journal, so that one undo takes back all; else 0 */
  bool with_review;   /* take the fixes that need review too */
  bool with_backups;  /* see in_place_writes() */
  bool checks_failures_only; /* Clang parses only the units that the build fails to compile */
  unsigned jobs;             /* 0 for one on each core, except that make then runs one at a time */

  Progress progress; /* may be zeroed. The total is 0 while it is unknown */
  /* May be NULL. Gets `progress.self`, and a sentence on the step that begins. */
  void (*on_step)(void *self, Str sentence);
} BuildRequest;

typedef struct {
  BuildPlace place; /* in the project's own file, also after a build in a copy; it has a path */
  const Rule *rule;
  Severity severity; /* an error is a blocker */
  Str message;
} BuildFinding;

/* A program, a library or an object that holds device code. */
typedef struct {
  Str path;
  size_t kernels; /* each instance of a template counts */
  StrVec gpus;
  bool is_unlinked; /* built with -fgpu-rdc, so its kernels get their code in a later link */
} BuildProduct;

typedef enum {
  BUILD_SUCCEEDED, /* the products hold their kernels */
  BUILD_BLOCKED,   /* at least one finding is an error */
  BUILD_CANCELLED,
  BUILD_IMPOSSIBLE, /* see `failure` */
} BuildOutcome;

typedef struct {
  BuildOutcome outcome;
  Str failure; /* why hipls could not try, as a phrase */
  VEC(BuildFinding) findings;
  VEC(BuildProduct) products;
  ProblemVec repairs;                /* what hipls changed because of the build, file by file */
  size_t gpu_sources, built_sources; /* those of the project, and those in a product */
  Str log;                           /* the file with the output of the last program that ran */
} BuildResult;

static inline size_t build_blocker_count(const BuildResult *self) {
  size_t count = 0;
  VEC_EACH (const BuildFinding, finding, &self->findings)
    count += finding->severity == SEVERITY_ERROR;
  return count;
}
