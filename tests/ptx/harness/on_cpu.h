// HIP's device functions for one thread of the CPU. Clang has the __hip_atomic builtins here too.
#pragma once

#include <algorithm>
#include <cmath>
using std::max, std::min;

#define __host__
#define __device__
#define __shared__ static
inline struct { unsigned x, y, z; } threadIdx, blockDim;
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5

alignas(256) inline char shared_memory[256];
inline void *hipls_shared_pointer(size_t offset) { return shared_memory + offset % 256; }

#define VECTOR2(name, T)                                                                           \
  struct name { T x, y; };                                                                         \
  inline name make_##name(T x, T y) { return {x, y}; }
#define VECTOR4(name, T)                                                                           \
  struct name { T x, y, z, w; };                                                                   \
  inline name make_##name(T x, T y, T z, T w) { return {x, y, z, w}; }
VECTOR2(short2, int16_t)
VECTOR2(ushort2, uint16_t)
VECTOR4(char4, int8_t)
VECTOR4(uchar4, uint8_t)

inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline unsigned __popc(unsigned x) { return __builtin_popcount(x); }
inline unsigned __popcll(uint64_t x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
inline uint64_t __brevll(uint64_t x) { return __builtin_bitreverse64(x); }
inline int64_t __mul64hi(int64_t a, int64_t b) { return (__int128)a * b >> 64; }
inline uint64_t __umul64hi(uint64_t a, uint64_t b) { return (unsigned __int128)a * b >> 64; }

inline uint64_t joined(unsigned low, unsigned high) { return (uint64_t)high << 32 | low; }
inline unsigned __funnelshift_l(unsigned a, unsigned b, unsigned n) { return joined(a, b) << n % 32 >> 32; }
inline unsigned __funnelshift_r(unsigned a, unsigned b, unsigned n) { return joined(a, b) >> n % 32; }
inline unsigned __funnelshift_lc(unsigned a, unsigned b, unsigned n) { return joined(a, b) << min(n, 32u) >> 32; }
inline unsigned __funnelshift_rc(unsigned a, unsigned b, unsigned n) { return joined(a, b) >> min(n, 32u); }
inline unsigned __byte_perm(unsigned a, unsigned b, unsigned selectors) {
  unsigned result = 0;
  for (int i = 0; i < 4; i++) result |= (joined(a, b) >> 8 * (selectors >> 4 * i & 7) & 255) << 8 * i;
  return result;
}
