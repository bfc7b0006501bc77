/* Finds where two runs of a program first part. It does no I/O. */
#pragma once

#include "compare/pairing.h"
#include "compare/states.h"

typedef enum {
  RUNS_AGREE,
  DIFFERS_IN_KERNEL, /* a launch had the same inputs, and gave other results */
  DIFFERS_IN_INPUT,  /* a launch gave other results, from inputs that no earlier launch explains */
  DIFFERS_IN_COPY,   /* the host got other data, which no launch explains */
  DIFFERS_IN_ERROR,  /* a call failed in one run */
  DIFFERS_IN_FINISH, /* one run crashed or hung in a call */
  DIFFERS_IN_SEQUENCE, /* the runs made different calls */
  DIFFERS_IN_EXIT,     /* only their exit statuses differ */
} RunDifferenceKind;

typedef struct {
  const RecordedBuffer *buffers[2]; /* the first is NULL if there is no difference */
  StateDifference data;
} BufferDifference;

/* Arrays of two are indexed by the run. */
typedef struct {
  RunDifferenceKind kind;
  const RecordedCall *calls[2]; /* NULL for a run that has no call there */
  BufferDifference output, input;
  const RecordedNumber *numbers[2]; /* an argument that differs, or NULL */
  double input_deviation;           /* the largest that was tolerated */

  /* Where a different input may come from; either may be NULL. Both are of the first run, if it has
   * one. */
  const RecordedCall *copy, *library_call;

  /* Up to the difference. */
  size_t launch_count, transfer_count;
  size_t partial_count; /* launches whose results were not all recorded in both runs */
  size_t noisy_count;   /* buffers that differ, but also between the two runs of the original */
  const RecordedCall
      *absorbed; /* a launch of another shape, whose different results had no effect */
  const RecordedCall *noise_end; /* where the runs of the original part, and the comparison ended */
} RunDifference;

typedef struct {
  const RunRecord *runs[2];
  const RunRecord *noise; /* another run of the first program, or NULL */
  Tolerances tolerances;
} ComparisonInput;

/* The result points into the records. */
RunDifference first_difference(Arena *arena, const ComparisonInput *input);

bool has_same_shape(const RecordedCall *a, const RecordedCall *b);
