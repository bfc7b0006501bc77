// about: the last block reads other blocks' results with plain loads and no fence of its own; AMD's L1 may be stale
// warns: if (last && threadIdx.x == 0) for
// quiet: if (closing && threadIdx.x == 0) {

#include <cuda_runtime.h>

__global__ void total(const float *in, float *parts, unsigned *done, float *out) {
  __shared__ bool last;
  if (threadIdx.x == 0) { parts[blockIdx.x] += in[blockIdx.x]; __threadfence(); last = atomicAdd(done, 1) == gridDim.x - 1; } __syncthreads(); if (last && threadIdx.x == 0) for (int b = 0; b < gridDim.x; b++) *out += parts[b];
}

__global__ void careful(const float *in, float *parts, unsigned *done, float *out) {
  __shared__ bool closing;
  if (threadIdx.x == 0) { parts[blockIdx.x] += in[blockIdx.x]; __threadfence(); closing = atomicAdd(done, 1) == gridDim.x - 1; } __syncthreads(); if (closing && threadIdx.x == 0) { __threadfence(); for (int b = 0; b < gridDim.x; b++) *out += parts[b]; }
}
