// CUB, cooperative groups and shifted masks, each of which counts the threads that got CUDA's answer.
#include <cuda_runtime.h>
#include <cooperative_groups.h>
#include <stdio.h>
#include "lanes.cuh"
namespace cg = cooperative_groups;

__global__ void borrowedInHeader(int *out, int) {
  __shared__ WarpScan<int>::TempStorage storage[4];
  int sum;
  WarpScan<int>(storage[threadIdx.x / 32]).InclusiveSum(1, sum);
  atomicAdd(out, sum == threadIdx.x % 32 + 1);
}
__global__ void boundedShuffles(int *out, int) {
  int self = threadIdx.x, place = self % 16;
  int up = cub::ShuffleUp<16>(self, 2, 5, 0xffffffff);
  double down = cub::ShuffleDown<16>(self + 0.5, 3, 9, 0xffffffff);
  atomicAdd(out, up == (place >= 7 ? self - 2 : self) && down == (place <= 6 ? self + 3.5 : self + 0.5));
}
__global__ void warpStriped(int *out, int) {
  typedef cub::BlockExchange<int, 128, 2> Exchange;
  __shared__ Exchange::TempStorage storage;
  __shared__ int cells[256];
  int self = threadIdx.x, first = self / 32 * 64 + self % 32, items[2] = {first, first + 32}, blocked[2];
  cub::StoreDirectWarpStriped(self, cells, items);
  __syncthreads();
  cub::LoadDirectWarpStriped(self, cells, items, 255, 255);
  Exchange(storage).WarpStripedToBlocked(items, blocked);
  bool is_right = cells[self] == self && blocked[0] == 2 * self && blocked[1] == 2 * self + 1;
  __syncthreads();
  Exchange(storage).BlockedToWarpStriped(blocked, items);
  atomicAdd(out, is_right && items[0] == first && items[1] == first + 32);
}
__global__ void storageInHelper(int *out, int) {
  int low = blockSum(1);
  int high = blockSum(2);
  if (threadIdx.x == 0) *out = high - low;
}
__global__ void tileInTemplate(int *out, int) {
  atomicAdd(out, everyone(cg::tiled_partition<32>(cg::this_thread_block()), true));
}
__global__ void coalesced(int *out, int) {
  if (threadIdx.x % 4) {
    auto group = cg::coalesced_threads();
    unsigned all = group.ballot(1);
    if (group.size() <= 32 && __popc(all) == group.size() && group.shfl(threadIdx.x / 32, 0) == threadIdx.x / 32)
      atomicAdd(out, 1);
  } else {
    atomicAdd(out, 1);
  }
}
__device__ int count(int yes, unsigned lanes) { return __popc(__ballot_sync(lanes, yes)); }
__global__ void shiftInHeader(int *out, int n) { atomicAdd(out, count(1, FIRST_LANES(n)) == 32); }
__global__ void shiftByLane(int *out, int) {
  int upTo = threadIdx.x % 32 + 1;
  unsigned all = __ballot_sync(0xffffffff, 1);
  atomicAdd(out, __popc(all & ~(0xffffffffu << upTo)) == upTo && __popc(all & (~0u >> upTo)) == 32 - upTo);
}

int main() {
  int *out, got, wrong = 0;
  cudaMalloc(&out, 4);
#define RUN(kernel)                                  \
  cudaMemset(out, 0, 4);                             \
  kernel<<<1, 128>>>(out, 32);                       \
  cudaMemcpy(&got, out, 4, cudaMemcpyDeviceToHost);  \
  if (got != 128) wrong++, printf(#kernel " %d\n", got);
  RUN(borrowedInHeader) RUN(boundedShuffles) RUN(storageInHelper) RUN(tileInTemplate) RUN(coalesced)
  RUN(shiftInHeader) RUN(shiftByLane) RUN(warpStriped)
  printf("%d\n", wrong);
  return wrong;
}
