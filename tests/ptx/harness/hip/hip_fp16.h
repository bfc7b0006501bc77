#pragma once

#ifdef __CUDACC__
#include <cuda_fp16.h>
#else
typedef _Float16 __half;
struct __half2 {
  __half low, high;
};
inline __half __ushort_as_half(uint16_t x) { return __builtin_bit_cast(__half, x); }
inline uint16_t __half_as_ushort(__half x) { return __builtin_bit_cast(uint16_t, x); }
inline float __half2float(__half x) { return x; }
inline __half __float2half(float x) { return x; }
inline __half2 __halves2half2(__half low, __half high) { return {low, high}; }
inline __half __low2half(__half2 x) { return x.low; }
inline __half __high2half(__half2 x) { return x.high; }
inline __half __hfma(__half a, __half b, __half c) { return fma((double)a, (double)b, (double)c); }
inline __half2 __hadd2(__half2 a, __half2 b) { return {a.low + b.low, a.high + b.high}; }
inline __half2 __hsub2(__half2 a, __half2 b) { return {a.low - b.low, a.high - b.high}; }
inline __half2 __hmul2(__half2 a, __half2 b) { return {a.low * b.low, a.high * b.high}; }
inline __half2 __hfma2(__half2 a, __half2 b, __half2 c) {
  return {__hfma(a.low, b.low, c.low), __hfma(a.high, b.high, c.high)};
}
#endif
