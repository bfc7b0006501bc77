#include "stencil.h"

#include "conductivity.cuh"

__global__ void step(const float *from, float *to, int count) {
  int cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell >= count) return;
  int left = (cell + count - 1) % count, right = (cell + 1) % count;
  to[cell] = from[cell] + conductivity(left) * (from[left] - from[cell]) +
             conductivity(cell) * (from[right] - from[cell]);
}

cudaError_t diffuse(const float *from, float *to, int count, cudaStream_t stream) {
  step<<<(count + 255) / 256, 256, 0, stream>>>(from, to, count);
  return cudaGetLastError();
}
