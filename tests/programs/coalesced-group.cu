// The threads that take a branch form a group within one warp.
#include <cstdio>
#include <cooperative_groups.h>

namespace cg = cooperative_groups;
__device__ int counts[2];

__managed__ int ints[] = {0};
__managed__ float floats[] = {0};
__managed__ long long results[3];

__global__ void probe(const int *n, const float *f, long long *out) {
  if (threadIdx.x % 3) return;
  cg::coalesced_group active = cg::coalesced_threads();
  int first = active.shfl(threadIdx.x, 0);
  if (active.thread_rank() == 0) counts[threadIdx.x / 32] = active.size();
  active.sync();
  atomicAdd((unsigned long long *)out, first);
  if (threadIdx.x % 33 == 0) out[1 + threadIdx.x / 32] = counts[threadIdx.x / 32];
}

int main() {
  probe<<<1, 64>>>(ints, floats, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < 3; i++) printf(i ? " %lld" : "%lld", results[i]);
  printf("\n");
}
