// about: a thread reads its element before the test that it has one; NVIDIA lets that pass, and AMD faults
// warns: int kind = kinds[i]; if (i >= count) return;
// quiet: if (j < count) charge[j] = 0;

#include <cuda_runtime.h>

__global__ void energy(const int *kinds, float *charge, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int kind = kinds[i]; if (i >= count) return;
  charge[i] *= kind;
}

__global__ void clear(float *charge, int count) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j < count) charge[j] = 0;
}

void run(const int *kinds, float *charge, int count) { energy<<<(count + 255) / 256, 256>>>(kinds, charge, count); }
