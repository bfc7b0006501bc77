// A scan of each warp in volatile shared memory, with no warp function.
#include <cstdio>

__managed__ int ints[] = {0};
__managed__ float floats[] = {0};
__managed__ long long results[2];

__global__ void probe(const int *n, const float *f, long long *out) {
  __shared__ volatile int cells[2][48];
  int t = threadIdx.x & 31;
  volatile int *row = cells[threadIdx.x >> 5] + 16;
  if (t < 16) row[t - 16] = 0;
  row[t] = threadIdx.x;
  for (int step = 1; step < 32; step *= 2) row[t] += row[t - step];
  if (t == 31) out[threadIdx.x >> 5] = row[t];
}

int main() {
  probe<<<1, 64>>>(ints, floats, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < 2; i++) printf(i ? " %lld" : "%lld", results[i]);
  printf("\n");
}
