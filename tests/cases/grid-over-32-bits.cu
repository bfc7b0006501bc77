// about: AMD counts a grid in threads, in 32 bits, so a grid capped only by CUDA's limit of blocks fails to launch
// warns: fill<<<std::min<size_t>((n + 255) / 256, 0x7fffffff), 256>>>
// quiet: fill<<<std::min<size_t>((n + 255) / 256, 4096), 256>>>

#include <algorithm>
#include <cuda_runtime.h>

__global__ void fill(char *bytes, size_t n) {
  for (size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x; i < n; i += gridDim.x * size_t(blockDim.x)) bytes[i] = 1;
}

void huge(char *bytes, size_t n) { fill<<<std::min<size_t>((n + 255) / 256, 0x7fffffff), 256>>>(bytes, n); }

void capped(char *bytes, size_t n) { fill<<<std::min<size_t>((n + 255) / 256, 4096), 256>>>(bytes, n); }
