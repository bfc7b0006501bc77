// Each kernel guards a counter with a lock of another form. All would hang in a wavefront.
#include <cuda_runtime.h>
#include <stdio.h>
#include "mutex.cuh"
typedef volatile int *Counter;

__global__ void methods(int *cells, Counter sum) {
  Mutex *mutex = (Mutex *)cells;
  mutex->take();
  *sum = *sum + 1;
  mutex->give();
}
__global__ void guard(int *cells, Counter sum) {
  Holder holder(*(Mutex *)cells);
  *sum = *sum + 1;
}
__global__ void macros(int *cells, Counter sum) {
  GRAB(cells);
  *sum = *sum + 1;
  DROP(cells);
}
#define ADD_LOCKED(lock, sum)                  \
  do {                                         \
    while (atomicCAS(lock, 0, 1) != 0) {}      \
    *sum = *sum + 1;                           \
    __threadfence();                           \
    *(volatile int *)lock = 0;                 \
  } while (0)
__global__ void inOneMacro(int *cells, Counter sum) { ADD_LOCKED(cells, sum); }
__global__ void workInHelper(int *cells, Counter sum) {
  while (!try_to_add(cells, sum, 1)) {}
}
__global__ void workInLoop(int *cells, Counter sum) {
  bool done = false;
  while (!done) {
    int before = atomicCAS(cells, 0, 1);
    if (before == 0) {
      *sum = *sum + 1;
      __threadfence();
      atomicExch(cells, 0);
      done = true;
    }
  }
}
__global__ void localOutlivesLock(int *cells, Counter sum) {
  while (atomicCAS(cells, 0, 1) != 0) {}
  const int slot = cells[1]++; // a place of its own
  __threadfence();
  atomicExch(cells, 0);
  __syncthreads();
  if (slot == 127) *sum = slot + 1;
}
__global__ void deducedLocal(int *cells, Counter sum) {
  while (atomicCAS(cells, 0, 1) != 0) {}
  auto slot = cells[1]++;
  __threadfence();
  atomicExch(cells, 0);
  if (slot == 127) *sum = slot + 1;
}
__device__ int draw(int *lock, Counter next) {
  for (;;) {
    if (atomicCAS(lock, 0, 1) == 0) {
      int drawn = *next;
      *next = drawn + 1;
      __threadfence();
      atomicExch(lock, 0);
      return drawn;
    }
  }
}
__global__ void returnsFromLoop(int *cells, Counter sum) {
  if (draw(cells, cells + 1) == 127) *sum = 128;
}
__global__ void leavesEarly(int *cells, Counter sum) {
  for (int round = 0; round < 3; round++) {
    while (atomicExch(cells, 1)) {}
    if (round == 0) {
      atomicExch(cells, 0);
      continue;
    }
    if (round == 2) {
      atomicExch(cells, 0);
      return;
    }
    *sum = *sum + 1;
    __threadfence();
    atomicExch(cells, 0);
  }
  *sum = -1;
}
__global__ void warpHoldsLock(int *cells, Counter sum) {
  if (ME == 0) GRAB(cells);
  __syncwarp();
  int seen = *sum;
  __syncwarp();
  if (ME == 31) *sum = seen + __popc(0xffffffffu);
  __syncwarp();
  if (ME == 0) DROP(cells);
}
__global__ void rowsOfABlock(int *cells, Counter sum) {
  if (threadIdx.x != 0) return;
  while (atomicCAS(cells, 0, 1) != 0) {}
  *sum = *sum + 16;
  __threadfence();
  atomicExch(cells, 0);
}
__global__ void twoLocks(int *cells, Counter sum) {
  int *first = cells + threadIdx.x % 2, *second = &cells[2];
  while (atomicCAS(first, 0, 1) != 0) {}
  while (atomicCAS(second, 0, 1) != 0) {}
  *sum = *sum + 1;
  __threadfence();
  atomicExch(cells + 2, 0);
  atomicExch(first, 0);
}
__global__ void bitLock(int *cells, Counter sum) {
  unsigned old;
  do old = atomicOr(cells, 4);
  while (old & 4);
  *sum = *sum + 1;
  __threadfence();
  atomicAnd(cells, ~4);
}
__global__ void tickets(int *cells, Counter sum) {
  Counter serving = cells + 1;
  int ticket = atomicAdd(cells, 1);
  while (*serving != ticket) {}
  *sum = *sum + 1;
  __threadfence();
  *serving = ticket + 1;
}

int main() {
  int *cells, sum, wrong = 0;
  cudaMalloc(&cells, 16);
#define RUN(kernel, block)                                  \
  cudaMemset(cells, 0, 16);                                 \
  kernel<<<1, block>>>(cells, cells + 3);                   \
  cudaMemcpy(&sum, cells + 3, 4, cudaMemcpyDeviceToHost);   \
  if (sum != 128) wrong++, printf(#kernel " %d\n", sum);
  RUN(methods, 128) RUN(guard, 128) RUN(macros, 128) RUN(inOneMacro, 128) RUN(workInHelper, 128)
  RUN(workInLoop, 128) RUN(localOutlivesLock, 128) RUN(deducedLocal, 128) RUN(returnsFromLoop, 128)
  RUN(leavesEarly, 128) RUN(warpHoldsLock, 128) RUN(twoLocks, 128) RUN(bitLock, 128) RUN(tickets, 128)
  cudaMemset(cells, 0, 16);
  rowsOfABlock<<<1, dim3(16, 8)>>>(cells, cells + 3);
  cudaMemcpy(&sum, cells + 3, 4, cudaMemcpyDeviceToHost);
  printf("%d %d\n", wrong, sum);
  return wrong || sum != 128;
}
