#include <hip/hip_runtime.h>
#include "sum.h"
#include "include/hipls_support.h"

__global__ void sum(int *values) {
  int total = values[threadIdx.x];
  for (int offset = 16; offset > 0; offset /= 2) total += hipls_shfl_down_sync(0xffffffff, total, offset);
  // hipls-review: math-intrinsic the whole wave sleeps, for a time that follows the clock rate
  hipls_nanosleep(100);
  values[threadIdx.x] = total;
}

void release(void *pinned) { hipFreeHost(pinned); }
