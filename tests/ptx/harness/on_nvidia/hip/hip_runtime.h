// What the ported probes use of HIP, as CUDA has it. No probe shares memory between threads, so
// atomics can be plain.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

// The pointer for an offset into shared memory needs AMD's address spaces.
#define HIPLS_SUPPORT_SHARED_ADDRESS
#define hipls_shared_pointer(offset) __cvta_shared_to_generic((unsigned)(offset))

__device__ inline unsigned __lane_id() { return threadIdx.x % 32; }
__device__ inline uint64_t hip_ballot(int yes) { return __ballot_sync(__activemask(), yes); }
__device__ inline int hip_shfl(int x, int lane, int width) { return __shfl_sync(~0u, x, lane, width); }
#define __ballot hip_ballot
#define __shfl hip_shfl
#define __builtin_ctz(x) (__ffs(x) - 1)
#define __builtin_amdgcn_fence(order, scope) __threadfence_block()
#define __builtin_amdgcn_wave_barrier() __syncwarp()
#define __builtin_sqrtf sqrtf
#define __builtin_amdgcn_sqrtf sqrtf
#define __builtin_amdgcn_rsqf rsqrtf
#define __builtin_amdgcn_exp2f exp2f
#define __builtin_amdgcn_logf log2f
#define __builtin_amdgcn_rcpf(x) (1 / (x))
#define __builtin_memcpy memcpy

#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5
template <class T> __device__ T __hip_atomic_load(T *at, int, int) { return *(volatile T *)at; }
template <class T> __device__ void __hip_atomic_store(T *at, T x, int, int) { *(volatile T *)at = x; }
template <class T>
__device__ void __hip_atomic_compare_exchange_strong(T *at, T *expected, T x, int, int, int) {
  const T old = *(volatile T *)at;
  if (old == *expected) *(volatile T *)at = x;
  *expected = old;
}
#define ATOMIC(name, changed)                                                                      \
  template <class T> __device__ T __hip_atomic_##name(T *at, T x, int, int) {                      \
    const T old = *(volatile T *)at;                                                               \
    *(volatile T *)at = changed;                                                                   \
    return old;                                                                                    \
  }
ATOMIC(exchange, x)
ATOMIC(fetch_add, old + x)
ATOMIC(fetch_and, old & x)
ATOMIC(fetch_or, old | x)
ATOMIC(fetch_xor, old ^ x)
ATOMIC(fetch_min, x < old ? x : old)
ATOMIC(fetch_max, x > old ? x : old)
