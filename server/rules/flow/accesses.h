/* What code does to the memory behind a pointer, also in the kernels and helpers that get it. */
#pragma once

#include "rules/flow/variables.h"

typedef enum {
  MEMORY_READ = 1,
  MEMORY_WRITTEN = 2,
  MEMORY_ADDED_TO = 4, /* by `+=`, `|=`, `atomicAdd` and the like, which go on from the old value */
  MEMORY_FREED = 8,
  MEMORY_ESCAPES = 16, /* to code that is out of reach, so that anything may happen */
} MemoryAccess;

typedef struct {
  unsigned all;   /* MemoryAccess */
  unsigned first; /* the first of them in the order of the text; 0 if there is none */
} MemoryAccesses;

/* For one use of a pointer or an array, by its name. */
MemoryAccesses flow_accesses(FlowSpan use);
