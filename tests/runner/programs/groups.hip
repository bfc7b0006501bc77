// Cooperative groups: tiles, coalesced lanes and the whole grid.
#include "cases.h"

#include <hip/hip_cooperative_groups.h>

namespace cg = cooperative_groups;

__global__ void sum_tiles(int *out) {
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  int sum = threadIdx.x;
  for (int step = 8; step; step /= 2) sum += tile.shfl_down(sum, step);
  tile.sync();
  if (tile.thread_rank() == 0) out[tile.meta_group_rank()] = sum;
}
CASE(tiles) {
  int *out = zeros(8);
  sum_tiles<<<1, 128>>>(out);
  finish();
  for (int i = 0; i < 8; i++) EXPECT(out[i] == 120 + 256 * i);
}

__global__ void keep_thirds(int *count, int *kept) {
  if (threadIdx.x % 3) return;
  const cg::coalesced_group group = cg::coalesced_threads();
  const int first = group.thread_rank() == 0 ? atomicAdd(count, group.size()) : 0;
  kept[group.shfl(first, 0) + group.thread_rank()] = threadIdx.x;
}
CASE(coalesced) {
  int *count = zeros(1), *kept = zeros(50), sum = 0;
  keep_thirds<<<1, 150>>>(count, kept);
  finish();
  for (int i = 0; i < 50; i++) sum += kept[i];
  EXPECT(*count == 50 && sum == 3 * 49 * 50 / 2);
}

__global__ void rotate(int *values) {
  const cg::grid_group grid = cg::this_grid();
  const int self = grid.thread_rank();
  values[self] = self;
  for (int turn = 0; turn < 3; turn++) {
    grid.sync();
    const int next = values[(self + 100) % grid.size()];
    grid.sync();
    values[self] = next;
  }
}
CASE(grid) {
  int *values = zeros(5 * 128);
  void *arguments[] = {&values};
  EXPECT(hipLaunchCooperativeKernel(rotate, 5, 128, arguments, 0, nullptr) == hipSuccess);
  finish();
  for (int i = 0; i < 5 * 128; i++) EXPECT(values[i] == (i + 300) % (5 * 128));
}
