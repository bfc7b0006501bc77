/* Compares two record files, for the command line and the editors. */
#pragma once

#include "compare/first_difference.h"
#include "compare/kernel_source.h"

typedef struct {
  Str paths[2];  /* the original's record and the port's */
  Str noise;     /* the path of a second record of the original; may be empty */
  Str tolerance; /* see tolerances_parse(); may be empty */
  Str ignored;   /* the names of kernels to treat as a library's, with commas between them */
} RunComparisonRequest;

typedef struct {
  Str names[2]; /* of the records, for messages */
  RunRecord runs[2];
  bool has_noise;
  RunDifference difference;
  const RecordedKernel *kernel; /* the one that the difference is about, or NULL */
  const KernelSource *source;   /* NULL until it is located */
} RunComparison;

/* Returns empty text, or a message that names the file and says why it cannot be read. */
Str record_load(Arena *arena, Str path, RunRecord *record);

/* NULL, with a message in `failure`, if the request or a record is faulty. */
RunComparison *compare_records(Arena *arena, const RunComparisonRequest *request, Str *failure);

/* Looks for the kernel, if there is one, in `files`. The result borrows from their projects. */
void comparison_locate(Arena *arena, RunComparison *self, const FileSet *files);
