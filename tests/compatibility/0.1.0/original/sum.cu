#include <cuda_runtime.h>
#include "sum.h"

__global__ void sum(int *values) {
  int total = values[threadIdx.x];
  for (int offset = 16; offset > 0; offset /= 2) total += __shfl_down_sync(0xffffffff, total, offset);
  __nanosleep(100);
  values[threadIdx.x] = total;
}

void release(void *pinned) { cudaFreeHost(pinned); }
