/*
 * Does a GpuJob with each block of threads. This file is not part of the build: its PTX is kept
 * beside it, so that hipls builds with any C compiler. tools/recorder-ptx writes that file.
 */
#include "recorder/core/gpu_job.h"

#define GLOBAL __attribute__((address_space(1)))
#define SHARED __attribute__((address_space(3), loader_uninitialized))

static SHARED GpuJob job;
static SHARED Summary parts[GPU_JOB_THREADS];

static inline __attribute__((always_inline)) Summary summarize(ElementType type, unsigned thread) {
  const GLOBAL uint32_t *words = (const GLOBAL uint32_t *)job.buffer;
  uint64_t end = job.end, unit = job.start / 8 + thread;
  Summary sum = {0};
  /* Several loads are in flight while the earlier ones are summarised. */
  for (uint64_t count = end / 8; unit < count; unit += 4 * GPU_JOB_THREADS) {
    uint64_t units[4];
#pragma unroll
    for (unsigned i = 0; i < 4; i++) {
      uint64_t at = unit + i * GPU_JOB_THREADS;
      units[i] = at < count ? words[2 * at] | (uint64_t)words[2 * at + 1] << 32 : 0;
    }
#pragma unroll 1
    for (unsigned i = 0; i < 4; i++) {
      summary_add_unit(&sum, type, unit + i * GPU_JOB_THREADS, units[0]);
      units[0] = units[1], units[1] = units[2], units[2] = units[3];
    }
  }
  return sum;
}

__attribute__((nvptx_kernel)) void do_jobs(GpuJob *jobs) {
  unsigned thread = __nvvm_read_ptx_sreg_tid_x();
  GpuJob *given = &jobs[__nvvm_read_ptx_sreg_ctaid_x()];
  if (thread == 0) {
    job.buffer = given->buffer, job.start = given->start, job.end = given->end;
    job.type = given->type, job.marks = given->marks;
  }
  __syncthreads();
  if (job.marks) {
    GLOBAL uint32_t *words = (GLOBAL uint32_t *)job.buffer;
#pragma unroll 1
    for (uint64_t at = job.start / 4 + thread; at < job.end / 4; at += GPU_JOB_THREADS)
      if (words[at]) words[at] = marked_word(words[at]);
    return;
  }

  ElementType type = job.type;
  Summary sum = type == ELEMENT_FLOAT ? summarize(ELEMENT_FLOAT, thread) : summarize(type, thread);
  if (thread == 0) {
    uint64_t last = 0;
#pragma unroll 1
    for (uint64_t at = job.end; at % 8; at--)
      last = last << 8 | ((const GLOBAL uint8_t *)job.buffer)[at - 1];
    summary_add_unit(&sum, type, job.end / 8, last);
  }
#pragma unroll 1
  for (unsigned half = GPU_JOB_THREADS / 2; half > 0; half /= 2) {
    parts[thread] = sum;
    __syncthreads();
    Summary other = parts[thread ^ half];
    summary_add(&sum, &other);
    __syncthreads();
  }
  if (thread == 0) given->summary = sum;
}
