// Divergence, barriers, waiting, and the ways in which a kernel fails.
#define HIP_ENABLE_WARP_SYNC_BUILTINS
#include "cases.h"

#include <assert.h>

__device__ int active() { return __popcll(__ballot(1)); }

__global__ void diverge(volatile int *out) {
  const int self = threadIdx.x;
  if (self % 4) out[self] = active();
  out[64 + self] = active();
  for (int turn = 0; turn <= self % 2 + out[255]; turn++) out[128 + self] = active();
  if (self % 8 == 0) return;
  out[self] += 100 * active();
}
CASE(divergence) {
  int *out = zeros(256);
  diverge<<<1, 64>>>(out);
  print(out, 192);
}

// The cycle has two entries, so the back end must restructure it.
__global__ void enter_twice(volatile int *out) {
  int left = threadIdx.x % 5;
  if (threadIdx.x % 2) goto second;
first:
  out[threadIdx.x] += 1;
second:
  out[threadIdx.x] += 10;
  if (left--) goto first;
  out[threadIdx.x] += 1000 * active();
}
CASE(irreducible) {
  int *out = zeros(64);
  enter_twice<<<1, 64>>>(out);
  print(out, 64);
}

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ __noinline__ int company(int) { return active(); }
__device__ int (*functions[])(int) = {fibonacci, company};

__global__ void call(int *out) {
  out[threadIdx.x] = functions[threadIdx.x % 2](threadIdx.x % 12) + 1000 * active();
}
CASE(calls) {
  int *out = zeros(64);
  call<<<1, 64>>>(out);
  print(out, 64);
}

__global__ void swap_and_wait(int *out) {
  __shared__ volatile int slots[128];
  const int self = threadIdx.x;
  if (self >= 128) return; // a barrier does not wait for a wavefront that has ended
  if (self >= 64)
    for (int turn = 0; turn < 2000; turn++) slots[self] = turn;
  slots[self] = self;
  slots[self] = slots[self ^ 1];
  __syncthreads();
  out[self] = slots[127 - self];
}
CASE(barrier) {
  int *out = zeros(128);
  swap_and_wait<<<1, 192>>>(out);
  print(out, 128);
}

__global__ void shuffle_with_32_bits(int *out) {
  out[threadIdx.x] = __shfl_sync(0xffffffffull, static_cast<int>(threadIdx.x), 1);
}
CASE(narrow_mask) {
  int *out = zeros(64);
  shuffle_with_32_bits<<<1, 64>>>(out);
  print(out, 64);
}

__global__ void spin(int *lock) {
  while (atomicCAS(lock, 0, 1)) {}
  atomicExch(lock, 0);
}
CASE(spin_lock) { spin<<<1, 2>>>(zeros(1)); }

// The optimiser moves the critical section out of the loop, to where the winner waits for the losers.
__global__ void spin_with_flag(int *lock, volatile int *count) {
  for (bool done = false; !done;)
    if (atomicCAS(lock, 0, 1) == 0) {
      *count = *count + 1;
      atomicExch(lock, 0);
      done = true;
    }
}
CASE(optimised_lock) { spin_with_flag<<<1, 2>>>(zeros(1), zeros(1)); }

__global__ void spin_until_all_are_done(int *lock, volatile int *count) {
  for (bool done = false; __any(!done);)
    if (!done && atomicCAS(lock, 0, 1) == 0) {
      *count = *count + 1;
      atomicExch(lock, 0);
      done = true;
    }
}
CASE(voting_lock) {
  int *count = zeros(1);
  spin_until_all_are_done<<<2, 128>>>(zeros(1), count);
  print(count, 1);
}

__global__ void count_tries(volatile int *flag, int *tries) {
  while (!*flag) atomicAdd(tries, 1);
}
CASE(counting_spin) { count_tries<<<1, 1>>>(zeros(1), zeros(1)); }

__global__ void compute_for_long(int *out, int turns) {
  unsigned state = 1;
  while (turns--) state = state * 1664525 + 1013904223;
  for (const long long start = clock64(); (clock64() - start) >> 24 == 0;) {}
  *out = state >> 8;
}
CASE(long_loop) {
  int *out = zeros(1);
  compute_for_long<<<1, 1>>>(out, 100000);
  print(out, 1);
}

__global__ void meet(int *arrived) {
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    while (*static_cast<volatile int *>(arrived) < gridDim.x) {}
  }
  __syncthreads();
}
CASE(blocks_meet) {
  int *arrived = zeros(1);
  meet<<<100, 128>>>(arrived);
  print(arrived, 1);
}
CASE(too_many_blocks_meet) { meet<<<5000, 1024>>>(zeros(1)); }

__global__ void give_up() { __builtin_trap(); }
CASE(trap) {
  printf("before");
  give_up<<<1, 1>>>();
  printf("after");
}

__global__ void insist(int value) { assert(value == 3); }
CASE(assertion) { insist<<<1, 1>>>(4); }

__global__ void store_at(int *place) { *place = 1; }
CASE(host_pointer) { store_at<<<1, 1>>>(static_cast<int *>(malloc(4))); }
CASE(overrun) { store_at<<<1, 1>>>(zeros(1024) + 1024); }
CASE(freed) {
  int *place = zeros(1 << 20);
  hipFree(place);
  store_at<<<1, 1>>>(place);
}

__global__ void recurse(int *out, int depth) { *out = fibonacci(depth); }
CASE(deep_recursion) { recurse<<<1, 1>>>(zeros(1), 1 << 30); }

__global__ void assemble(int *out, bool does) {
  if (does) asm volatile("v_mov_b32 %0, 7" : "=v"(*out));
}
CASE(assembly) { assemble<<<1, 1>>>(zeros(1), true); }
CASE(assembly_not_reached) { assemble<<<1, 1>>>(zeros(1), false); }

__global__ void read_counter(long long *out) { *out = __builtin_amdgcn_s_getpc(); }
CASE(intrinsic) { read_counter<<<1, 1>>>(zeros<long long>(1)); }

CASE(graph) {
  hipGraph_t graph;
  hipGraphCreate(&graph, 0);
}
