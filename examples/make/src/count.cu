#include "count.h"

__global__ void count_in_block(const float *points, int count, unsigned *hits) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bool is_hit = i < count && hypotf(points[2 * i], points[2 * i + 1]) <= 1;
  int in_block = __syncthreads_count(is_hit);
  if (threadIdx.x == 0) atomicAdd(hits, in_block);
}

cudaError_t count_hits(const float *points, int count, unsigned *hits) {
  count_in_block<<<(count + 255) / 256, 256>>>(points, count, hits);
  return cudaGetLastError();
}
