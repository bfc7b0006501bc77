// In a block of 12 by 8, warps straddle the rows.
#include <cstdio>

__managed__ int ints[] = {0};
__managed__ float floats[] = {0};
__managed__ long long results[4];

__global__ void probe(const int *n, const float *f, long long *out) {
  int t = threadIdx.x + blockDim.x * threadIdx.y;
  unsigned votes = __ballot_sync(~0u, threadIdx.x < 5);
  if (t % warpSize == 0) out[t / warpSize] = votes;
  int count = __syncthreads_count(threadIdx.y > 2);
  if (t == 0) out[3] = count;
}

int main() {
  probe<<<1, dim3(12, 8)>>>(ints, floats, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < 4; i++) printf(i ? " %lld" : "%lld", results[i]);
  printf("\n");
}
