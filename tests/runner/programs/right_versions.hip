// What the programs in ported-by-0.1.0 compute, written to be right at both widths.
#include "cases.h"

__device__ int warp_sum(int value) {
  for (int step = 16; step; step /= 2) value += __shfl_xor(value, step, 32);
  return value;
}

// The warps of a wavefront take turns. The barrier keeps the optimiser from merging the turns.
template <class Work> __device__ void by_turns(Work work) {
  for (int turn = 0; turn < warpSize / 32; turn++) {
    if (__lane_id() / 32 == turn) work();
    __builtin_amdgcn_wave_barrier();
  }
}

__global__ void total(int *lock, volatile int *sum) {
  const int value = warp_sum(1);
  by_turns([&] {
    if (threadIdx.x % 32) return;
    while (atomicCAS(lock, 0, 1) != 0) {}
    *sum = *sum + value;
    __threadfence();
    atomicExch(lock, 0);
  });
}
CASE(lock_per_warp) {
  int *cells = zeros(2);
  total<<<1, 128>>>(cells, cells + 1);
  print(cells + 1, 1);
}

__global__ void chain(int *out) {
  __shared__ volatile int ready[4], carry[4];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  if (lane == 0) ready[warp] = 0;
  __syncthreads();
  int sum = warp_sum(1);
  by_turns([&] {
    if (warp > 0) {
      while (!ready[warp - 1]) {}
      sum += carry[warp - 1];
    }
    if (lane) return;
    carry[warp] = sum;
    __threadfence();
    ready[warp] = 1;
    out[warp] = sum;
  });
}
CASE(warp_waits_for_warp) {
  int *sums = zeros(4);
  chain<<<1, 128>>>(sums);
  print(sums + 3, 1);
}

__global__ void relay(int *out) {
  __shared__ int box[64];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  box[threadIdx.x] = warp == 0 ? __shfl(lane + 100, 3, 32) : 7;
  __syncthreads();
  out[threadIdx.x] = warp == 0 ? box[32 + lane] : box[lane] * 2;
}
CASE(warp_roles_barrier) {
  int *out = zeros(64);
  relay<<<1, 64>>>(out);
  print(out, 1);
  print(out + 32, 1);
}
