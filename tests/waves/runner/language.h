// What CUDA and HIP have in common, as far as the programs use it. LANES is the width to run at.
#pragma once

#include "simt.h"

#include <assert.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)
// One block runs at a time. Unlike `static`, this may follow `static`.
#define __shared__ thread_local

// No other lane runs in the middle of such a function.
#define INDIVISIBLE __attribute__((no_sanitize("coverage"))) inline

namespace simt {
template <class Body> void operator<<(const Shape &shape, Body body) {
  run(LANES, shape, [](void *closure) { (*static_cast<Body *>(closure))(); }, &body);
}
template <class T> struct Same {
  using type = T;
};
struct DeviceProperties {
  int warpSize;
};
} // namespace simt

// <math.h> would take longer to compile than all the rest.
#define INFINITY __builtin_inff()
#define expf __builtin_expf
#define fabsf __builtin_fabsf
#define fmaxf __builtin_fmaxf
#define logf __builtin_logf
#define sqrtf __builtin_sqrtf
inline float rsqrtf(float x) { return 1 / sqrtf(x); }

struct alignas(16) float4 {
  float x, y, z, w;
};

template <class A, class B> auto min(A a, B b) { return a < b ? a : b; }
template <class A, class B> auto max(A a, B b) { return a < b ? b : a; }

inline void __syncthreads() { simt::barrier(); }
inline void __threadfence() {}

INDIVISIBLE int __popc(unsigned x) { return __builtin_popcount(x); }
INDIVISIBLE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
INDIVISIBLE int __ffs(unsigned x) { return __builtin_ffs(static_cast<int>(x)); }
INDIVISIBLE int __ffsll(unsigned long long x) { return __builtin_ffsll(static_cast<long long>(x)); }
INDIVISIBLE int __clz(unsigned x) { return x ? __builtin_clz(x) : 32; }
INDIVISIBLE int __clzll(unsigned long long x) { return x ? __builtin_clzll(x) : 64; }

#define ATOMIC(name, next)                                                                         \
  template <class T> INDIVISIBLE T name(T *at, typename simt::Same<T>::type value) {               \
    T old = *at;                                                                                   \
    *at = next;                                                                                    \
    return old;                                                                                    \
  }
ATOMIC(atomicAdd, old + value)
ATOMIC(atomicExch, value)
ATOMIC(atomicMax, old < value ? value : old)

INDIVISIBLE int atomicCAS(int *at, int expected, int value) {
  int old = *at;
  if (old == expected) *at = value;
  return old;
}

#define RUNTIME(api, Properties, warp_size_attribute)                                              \
  enum api##Error_t{api##Success};                                                                 \
  enum api##MemcpyKind{api##MemcpyHostToDevice, api##MemcpyDeviceToHost};                          \
  enum { warp_size_attribute };                                                                    \
  using Properties = simt::DeviceProperties;                                                       \
  template <class T> api##Error_t api##Malloc(T **memory, size_t bytes) {                          \
    *memory = static_cast<T *>(malloc(bytes));                                                     \
    return api##Success;                                                                           \
  }                                                                                                \
  inline api##Error_t api##Memcpy(void *to, const void *from, size_t bytes, api##MemcpyKind) {     \
    memcpy(to, from, bytes);                                                                       \
    return api##Success;                                                                           \
  }                                                                                                \
  inline api##Error_t api##GetDeviceProperties(Properties *properties, int) {                      \
    properties->warpSize = LANES;                                                                  \
    return api##Success;                                                                           \
  }                                                                                                \
  inline api##Error_t api##DeviceGetAttribute(int *value, decltype(warp_size_attribute), int) {    \
    *value = LANES;                                                                                \
    return api##Success;                                                                           \
  }
