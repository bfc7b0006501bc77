// A source lane beyond the width wraps, or leaves the value.
#include <cstdio>

__managed__ int ints[] = {0};
__managed__ float floats[] = {0};
__managed__ long long results[6];

__global__ void probe(const int *n, const float *f, long long *out) {
  int t = threadIdx.x, weight = t * t + 1;
  int got[] = {__shfl_sync(~0u, t, t + 33), __shfl_sync(~0u, t, t - 1), __shfl_xor_sync(~0u, t, 16, 8),
               __shfl_down_sync(~0u, t, 20), __shfl_up_sync(~0u, t, 5, 4), __shfl_sync(~0u, t, 9, 8)};
  for (int i = 0; i < 6; i++) atomicAdd((unsigned long long *)out + i, got[i] * weight);
}

int main() {
  probe<<<1, 64>>>(ints, floats, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < 6; i++) printf(i ? " %lld" : "%lld", results[i]);
  printf("\n");
}
