/*
 * A command about whole folders. It works on another thread, with projects of its own and the open
 * texts as they were when it began. It shows progress, and can be cancelled.
 */
#pragma once

#include "lsp/requests/request.h"
#include "port/plan.h"
#include "port/repair_loop.h"

typedef struct FolderJob FolderJob;

/* What a job's other thread has to work with. */
typedef struct {
  Arena *arena;                    /* lasts until the job has finished */
  StrVec folders;                  /* none holds another */
  PlanRequest request;             /* with the job's `progress` */
  Str failure;                     /* once this is set, the command fails with it */
  const json_t *params;            /* the command's argument; may be NULL */
  const json_t *overrides, *flags; /* see RepairRequest */
  FolderJob *job;
} FolderWork;

typedef struct {
  const char *title;

  /* On another thread. */
  void *(*work)(FolderWork *work);

  /* Whether the result still fits the texts; if not, the work is done again. May be NULL. */
  bool (*is_current)(Client *client, const void *result);

  /* It may take over `arena`, which is the work's. */
  void (*finish)(LspCall *call, const void *result, Arena *arena);
  bool compiles; /* `work` calls folder_work_compile() */
  bool writes;   /* `work` changes files itself, so no port or undo may run meanwhile */
} FolderTask;

/* Works on the folders that the argument's `uri` picks, or on all. Keeps or fails the call. */
void folder_job_start(LspCall *call, const FolderTask *task, bool with_review);

/* repair_loop_run(), with the job's settings, texts and progress. */
RepairResult folder_work_compile(FolderWork *self, FileSet *file_set);

/* False, having set `failure`, if faulty settings prevent the port. */
bool folder_work_add_files(FolderWork *self, FileSet *file_set, Str folder);
