/* The result of a comparison in words. */
#pragma once

#include "compare/comparison.h"

typedef struct {
  Str headline;   /* one sentence, with no full stop */
  StrVec details; /* whole sentences, about the difference */
  StrVec notes;   /* whole sentences, about what was and was not compared */
} ComparisonWording;

ComparisonWording comparison_wording(Arena *arena, const RunComparison *comparison);

/* Of a launch: which launch of its kernel it is, from 1. */
size_t launch_ordinal(const RunRecord *run, const RecordedCall *call);

/* What the sources call a buffer, such as "out"; else empty. `source` may be NULL. */
Str buffer_source_name(const KernelSource *source, Str label);
