// In each kernel some threads wait for others of their wavefront: by a flag, a barrier or a shuffle.
#include <cuda_runtime.h>
#include <stdio.h>
#include "flags.cuh"

__global__ void chainThroughHelpers(int *out) {
  __shared__ int flags[4], totals[4];
  const int w = team();
  if (threadIdx.x < 4) flags[threadIdx.x] = 0;
  __syncthreads();
  if (w > 0) await(&flags[w - 1]);
  int total = 32 + (w > 0 ? ((volatile int *)totals)[w - 1] : 0);
  if (seat() == 0) {
    totals[w] = total;
    announce(flags + w);
  }
  __syncthreads();
  if (threadIdx.x == 127) *out = total;
}
__global__ void chainDownwards(int *out) {
  __shared__ volatile int totals[5];
  int w = threadIdx.x / warpSize;
  if (threadIdx.x < 5) totals[threadIdx.x] = threadIdx.x == 4 ? 0 : -1;
  __syncthreads();
  int seen;
  do {
    seen = totals[w + 1];
  } while (seen < 0);
  if (threadIdx.x % warpSize == 0) totals[w] = seen + 32;
  if (threadIdx.x == 0) *out = seen + 32;
}
__global__ void chainOfLanes(int *out) {
  __shared__ int counts[128];
  counts[threadIdx.x] = 0;
  __syncthreads();
  int before = 0;
  if (threadIdx.x > 0)
    while ((before = atomicAdd(&counts[threadIdx.x - 1], 0)) == 0) {}
  atomicExch(&counts[threadIdx.x], before + 1);
  if (threadIdx.x == 127) *out = before + 1;
}
__global__ void oneWordInOrder(int *out) {
  __shared__ volatile int turn, total;
  if (threadIdx.x == 0) turn = total = 0;
  __syncthreads();
  if (seat() == 0) {
    while (turn != team()) {}
    total = total + 32;
    if (team() == 3) *out = total;
    __threadfence_block();
    turn = turn + 1;
  }
}
__global__ void producerAfterConsumer(int *out) {
  __shared__ volatile int box;
  if (threadIdx.x == 0) box = 0;
  __syncthreads();
  if (team() == 0) {
    while (!box) {}
    *out = box;
  } else if (team() == 1) {
    box = 128;
  }
}
__global__ void separateTests(int *out) {
  __shared__ volatile int box;
  if (threadIdx.x == 0) box = 0;
  __syncthreads();
  if (team() == 0) box = 128;
  if (team() == 1) {
    while (!box) {}
    *out = box;
  }
}
__global__ void claimedSlot(int *out) {
  __shared__ int states[2];
  __shared__ volatile int values[2];
  if (threadIdx.x < 2) states[threadIdx.x] = 0;
  __syncthreads();
  int slot = threadIdx.x % 2;
  if (atomicCAS(&states[slot], 0, 1) == 0) {
    values[slot] = 1;
    __threadfence_block();
    atomicExch(&states[slot], 2);
  } else {
    while (atomicAdd(&states[slot], 0) != 2) {}
  }
  atomicAdd(out, values[slot]);
}
__global__ void threeRoles(int *out) {
  __shared__ int boxes[3];
  if (threadIdx.x < 3) boxes[threadIdx.x] = 0;
  __syncthreads();
  if (team() == 0) {
    const int mine = 100 + *out; // kept across both barriers
    boxes[0] = mine;
    meet();
    meet();
    if (seat() == 0) *out = boxes[2] + mine - 100;
  } else if (team() == 1) {
    const int mine = 8;
    meet();
    boxes[2] = boxes[0] + boxes[1] + mine;
    meet();
  } else {
    boxes[1] = 20;
    meet();
    meet();
  }
}
__global__ void roleThatReturns(int *out) {
  __shared__ int box;
  if (threadIdx.x == 0) box = 0;
  __syncthreads();
  if (threadIdx.x < 32) {
    __syncthreads();
    *out = box;
    return;
  }
  box = 128;
  __syncthreads();
}
__global__ void warpsReturnEarly(int *out) {
  __shared__ int box;
  if (team() >= 3) return;
  int half = 64 + *out;
  if (threadIdx.x == 64) box = half;
  __syncthreads();
  if (threadIdx.x == 0) *out = box + half;
}
__device__ int swapped(int l, int value) {
  if (l < 16) return across(value + 1);
  return across(value + 2);
}
__global__ void shuffleAfterReturn(int *out) {
  int got = swapped(seat(), 0);
  atomicAdd(out, got == (seat() < 16 ? 2 : 1));
}
__global__ void shuffleInBothBranches(int *out) {
  int l = threadIdx.x % 32, right;
  if (l % 2) {
    float given = l * 2;
    right = __shfl_sync(0xffffffff, given, l - 1) == (l - 1) * 3;
  } else {
    float own = l * 3;
    right = __shfl_sync(0xffffffff, own, l + 1) == (l + 1) * 2;
  }
  atomicAdd(out, right);
}

int main() {
  int *out, got, wrong = 0;
  cudaMalloc(&out, 4);
#define RUN(kernel)                                  \
  cudaMemset(out, 0, 4);                             \
  kernel<<<1, 128>>>(out);                           \
  cudaMemcpy(&got, out, 4, cudaMemcpyDeviceToHost);  \
  if (got != 128) wrong++, printf(#kernel " %d\n", got);
  RUN(chainThroughHelpers) RUN(chainDownwards) RUN(chainOfLanes) RUN(oneWordInOrder)
  RUN(producerAfterConsumer) RUN(separateTests) RUN(claimedSlot) RUN(threeRoles) RUN(roleThatReturns)
  RUN(warpsReturnEarly) RUN(shuffleAfterReturn) RUN(shuffleInBothBranches)
  printf("%d\n", wrong);
  return wrong;
}
