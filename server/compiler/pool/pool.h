/*
 * The parsed translation units of a process, each in a worker of its own: so a hang costs one unit,
 * and an eviction gives all its memory back. A unit is known by its path and flags, and its last
 * diagnostics by the digests of its files, whoever asks. Use it on the loop thread.
 */
#pragma once

#include "compiler/pool/parse_input.h"

#include <jansson.h>
#include <uv.h>

typedef struct Pool Pool;
typedef struct PoolJob PoolJob;

typedef struct {
  Str rocm_path;    /* whose libclang to prefer: never a folder that a workspace named */
  unsigned workers; /* how many may parse at once; 0 for one on each core */
  bool keeps_units; /* false for a batch, whose answers are cached and whose files stay as they are
                     */
} PoolOptions;

/* Starts nothing yet. */
Pool *pool_new(uv_loop_t *loop, const PoolOptions *options);

/* Drops all jobs and ends all workers. The pool frees itself, as the loop runs on. */
void pool_close(Pool *self);

typedef enum {
  JOB_DONE,
  JOB_UNAVAILABLE, /* no worker or no libclang */
  JOB_REFUSED,     /* this libclang does not know the GPU or a flag; the answer has its version */
  JOB_FAILED,      /* this input crashes the compiler, or passes a limit */
} JobStatus;

/* Borrowed for the call. */
typedef struct {
  JobStatus status;
  const json_t *answer;
  Str why;               /* unless done: a phrase for the user */
  bool is_out_of_memory; /* it failed for want of memory on this machine */
} JobResult;

typedef enum {
  PRIORITY_BACKGROUND,
  PRIORITY_VISIBLE, /* need not wait for background work */
  PRIORITY_AWAITED, /* a request rests on it */
} Priority;

typedef struct {
  const UnitInput *input; /* these three must last until the job is done or cancelled */
  const char *method;     /* see worker/answers.h */
  Str question;           /* a JSON object; may be empty */
  Priority priority;
  uint32_t memory_budget; /* MiB, for the whole pool */
  uint32_t time_limit;    /* seconds of CPU */
  void (*on_done)(void *self, const JobResult *result);
  void *self;
  void (*on_trouble)(void *self); /* may be NULL; its worker had to be restarted */
} JobRequest;

/* `on_done` is called once, and never from inside a pool_ function. That frees the job. */
PoolJob *pool_submit(Pool *self, const JobRequest *request);
void pool_cancel(PoolJob *job);
void pool_prioritise(PoolJob *job, Priority priority);
