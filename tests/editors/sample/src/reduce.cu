#include <cuda_runtime.h>
#include "check.cuh"

__global__ void sum(const float *values, float *total) {
  float value = values[blockIdx.x * blockDim.x + threadIdx.x];
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(total, value);
}

float reduce(const float *values, int count) {
  float *total, result;
  check(cudaMalloc(&total, sizeof(float)));
  check(cudaMemset(total, 0, sizeof(float)));
  check(cudaCtxResetPersistingL2Cache());
  sum<<<count / 256, 256>>>(values, total);
  check(cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost));
  check(cudaFree(total));
  return result;
}
