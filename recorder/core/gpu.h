/* What the recorder needs of a vendor's runtime. It calls these only while it holds its lock. */
#pragma once

#include "recorder/core/gpu_job.h"
#include "recording/record.h"

typedef struct {
  RecordedVendor vendor;

  /* Waits for all work on the current device. NULL, or the name of the error. */
  const char *(*synchronize)(void);

  /* These finish before they return. False on failure. */
  bool (*read)(void *to, uint64_t address, size_t size);
  bool (*write)(uint64_t address, const void *from, size_t size);

  /* These two are NULL if the host must do all jobs. */

  /* Stands for the current device. run_jobs() reaches the memory that was allocated under it. */
  const void *(*context)(void);
  /* Does the jobs on the device, and waits. False if it could not. */
  bool (*run_jobs)(GpuJob *jobs, size_t count);
} GpuRuntime;
