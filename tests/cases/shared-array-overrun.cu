// about: a shared array is filled to another array's length; Clang puts a live variable where nvcc left a gap
// warns: i < kTableSize; i += blockDim.x) stash[i]
// quiet: k < kTableSize; k += blockDim.x) table[k]

#include <cuda_runtime.h>

constexpr int kStashSize = 64, kTableSize = 128;

__global__ void reset(unsigned *out) {
  __shared__ unsigned table[kTableSize], stash[kStashSize], used;
  if (threadIdx.x == 0) used = 0;
  for (int k = threadIdx.x; k < kTableSize; k += blockDim.x) table[k] = ~0u;
  for (int i = threadIdx.x; i < kTableSize; i += blockDim.x) stash[i] = ~0u;
  __syncthreads();
  out[threadIdx.x] = used + stash[threadIdx.x % kStashSize] + table[threadIdx.x % kTableSize];
}
