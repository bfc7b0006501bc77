// Ranks and votes of tiles that are cut from tiles.
#include <cstdio>
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__managed__ int ints[] = {0};
__managed__ float floats[] = {0};
__managed__ long long results[6];

__global__ void probe(const int *n, const float *f, long long *out) {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  auto quad = cg::tiled_partition<8>(warp);
  long long got[] = {quad.meta_group_rank(), quad.meta_group_size(), warp.meta_group_rank(),
                     quad.ballot(threadIdx.x % 3 == 0), quad.all(threadIdx.x < 44), warp.match_any(threadIdx.x / 5)};
  for (int i = 0; i < 6; i++) atomicAdd((unsigned long long *)out + i, got[i] * (threadIdx.x + 1));
}

int main() {
  probe<<<1, 64>>>(ints, floats, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < 6; i++) printf(i ? " %lld" : "%lld", results[i]);
  printf("\n");
}
