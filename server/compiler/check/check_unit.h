/* Ports a file and its headers in memory, parses that as HIP, and says what would break. */
#pragma once

#include "compiler/check/mapped_finding.h"
#include "compiler/pool/pool.h"
#include "compiler/units/project_thread.h"

typedef struct Preview Preview;

typedef enum {
  CHECK_NO_ERRORS, /* which is not to say that it compiles */
  CHECK_ERRORS,
  CHECK_NOT_PARSED, /* it has no GPU code, or is a mere fragment of another file */
  CHECK_UNAVAILABLE,
} CheckOutcome;

typedef struct {
  CheckOutcome outcome;
  Str why;               /* it is unavailable, and what to do about it: sentences for the user */
  bool is_out_of_memory; /* the compiler could not finish; a finding says so too */
  const PortedFile *ported_file; /* with the names that the compiler found to be the project's */
  VEC(const PortedFile *) ported_files; /* that one, and those of its headers */
  PreviewFindingVec findings;
  CompilerErrorIdVec errors; /* all, whether a finding shows them or not */
  ProposedRepairVec repairs;
  RangeVec inactive; /* the branches that the parse skipped */
} PreviewResult;

typedef struct {
  Str path, text;     /* copied */
  bool is_thorough;   /* every GPU and the host; else the first GPU */
  bool owners_only;   /* no HIP parse */
  bool with_warnings; /* the compiler's, for a file that is HIP already */
  Priority priority;
  void (*on_done)(void *self, Preview *preview);
  void (*on_trouble)(void *self); /* may be NULL; see JobRequest */
  void *self;
} PreviewRequest;

/* Call these on the loop thread. `on_done` is called once, later. The caller owns the result. */
Preview *preview_start(Pool *pool, ProjectThread *project_thread, const PreviewRequest *request);
void preview_prioritise(Preview *self, Priority priority);

/* The preview must be done. Borrowed until preview_free(). */
const PreviewResult *preview_result(const Preview *self);

/* Takes NULL. Cancels it if need be; one that is not done must be freed before its pool. */
void preview_free(Preview *self);
