// about: a kernel adds into memory that was allocated and never cleared; fresh memory is often zero only on NVIDIA
// warns: cudaMalloc(&bins, 1024); count<<<
// quiet: cudaMalloc(&cleared, 1024);

#include <cuda_runtime.h>

__global__ void count(const unsigned char *pixels, unsigned *bins) { atomicAdd(&bins[pixels[blockIdx.x * 256 + threadIdx.x]], 1u); }

unsigned *histogram(const unsigned char *pixels, int blocks) {
  unsigned *bins;
  cudaMalloc(&bins, 1024); count<<<blocks, 256>>>(pixels, bins);
  return bins;
}

unsigned *careful(const unsigned char *pixels, int blocks) {
  unsigned *cleared;
  cudaMalloc(&cleared, 1024); cudaMemset(cleared, 0, 1024); count<<<blocks, 256>>>(pixels, cleared);
  return cleared;
}
