#include "include/hipls_compat.h"
#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime.h>
#else
#include <cuda_runtime.h>
#endif
#include "sum.h"
#ifdef __HIP_PLATFORM_AMD__
#include "include/hipls_support.h"
#endif

__global__ void sum(int *values) {
  int total = values[threadIdx.x];
#ifdef __HIP_PLATFORM_AMD__
  for (int offset = 16; offset > 0; offset /= 2) total += hipls_shfl_down_sync(0xffffffff, total, offset);
#else
  for (int offset = 16; offset > 0; offset /= 2) total += __shfl_down_sync(0xffffffff, total, offset);
#endif
  __nanosleep(100);
  values[threadIdx.x] = total;
}

void release(void *pinned) { cudaFreeHost(pinned); }
