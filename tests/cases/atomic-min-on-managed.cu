// about: integer atomicMin and atomicMax on managed memory do nothing on gfx90a over PCIe
// warns: atomicMax(top, heights[threadIdx.x])
// quiet: atomicMin(&least, heights[threadIdx.x])

#include <cuda_runtime.h>

__global__ void tallest(const int *heights, int *top) { atomicMax(top, heights[threadIdx.x]); } int *measure(const int *heights) { int *top; cudaMallocManaged(&top, sizeof(int)); *top = 0; tallest<<<1, 256>>>(heights, top); return top; }

__global__ void shortest(const int *heights, int *out) {
  __shared__ int least;
  if (threadIdx.x == 0) least = 1 << 30;
  __syncthreads();
  atomicMin(&least, heights[threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0) *out = least;
}
