/* A part of a buffer for one block of threads to work on. The GPU's code includes this too. */
#pragma once

#include "recording/summary.h"

enum { GPU_JOB_THREADS = 256 };

typedef struct {
  uint64_t buffer;     /* an address that is a multiple of 4 */
  uint64_t start, end; /* offsets in it; `start` is a multiple of 8 */
  uint32_t type;       /* an ElementType */
  uint32_t marks;      /* not 0 to mark the bytes as unwritten, and make no summary */
  Summary summary;
} GpuJob;

/* Zeros stay, as a program may rely on them without knowing it. */
static inline uint32_t marked_word(uint32_t word) { return word ? (uint32_t)UNWRITTEN_UNIT : 0; }
