// Each fault here has a safe fix. The values that the program means are in the comments.
#include <cstdio>

struct Range { double low, high; };

__device__ bool halve(float &x) { x /= 2; }

__global__ void extremes(const int *values, int count, int *bounds, unsigned *bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = values[i];
  if (i >= count) return;
  atomicMin(&bounds[0], value);
  atomicMax(&bounds[1], value);
  atomicAdd(&bins[value & 1], 1u);
}

__global__ void total(float *parts, unsigned *done, float *sum) {
  parts[blockIdx.x] = blockIdx.x;
  halve(parts[blockIdx.x]);
  __threadfence();
  if (atomicAdd(done, 1) == gridDim.x - 1) {
    float all;
    for (int b = 0; b < gridDim.x; b++) all += parts[b];
    *sum = all;
  }
}

__global__ void width(Range *ranges, const int *words, int count) {
  Range &got = ranges[threadIdx.x];
  got.low = 0;
  for (int w = 0; w < count; w++) reinterpret_cast<int *>(&got)[w] = words[w];
  got.high -= got.low;
}

int main() {
  int *values, *bounds;
  unsigned *bins, *done, odd;
  float *parts;
  Range *ranges;
  cudaMallocManaged(&values, 70 * sizeof(int));
  for (int i = 0; i < 70; i++) values[i] = (i * 37) % 70 - 5;
  cudaMallocManaged(&bounds, 2 * sizeof(int));
  bounds[0] = bounds[1] = 0;
  cudaMalloc(&bins, 2 * sizeof(unsigned));
  extremes<<<1, 128>>>(values, 70, bounds, bins);
  cudaMemcpyAsync(&odd, bins + 1, sizeof odd, cudaMemcpyDeviceToHost);
  printf("%u", odd); // 35

  cudaMallocManaged(&parts, 9 * sizeof(float));
  cudaMalloc(&done, sizeof(unsigned));
  total<<<8, 1>>>(parts, done, parts + 8);
  cudaMallocManaged(&ranges, 2 * sizeof(Range));
  ranges[1] = {2, 5};
  width<<<1, 1>>>(ranges, (const int *)&ranges[1], 4);
  cudaDeviceSynchronize();
  printf(" %d %d %g %g\n", bounds[0], bounds[1], parts[8], ranges[0].high); // -5 64 14 3
}
