#include "math/half_values.hip"
// CUDA's comparisons, which win a tie with HIP's. That of two pairs holds if it holds for both
// elements, and only != holds for a NaN.
#if defined(__HIP__)
#define HIPLS_COMPARE(T, op) \
  HIPLS_HOST_DEVICE inline bool operator op(const T &a, const T &b) __attribute__((enable_if(true, ""))) { \
    typedef hipls_halves<T> Halves; \
    return Halves::at(a, 0) op Halves::at(b, 0) && Halves::at(a, Halves::count - 1) op Halves::at(b, Halves::count - 1); \
  }
HIPLS_COMPARE(__hip_bfloat162, <) HIPLS_COMPARE(__hip_bfloat162, <=) HIPLS_COMPARE(__hip_bfloat162, !=)
HIPLS_COMPARE(__hip_bfloat162, >) HIPLS_COMPARE(__hip_bfloat162, >=)
#ifndef __HIP_NO_HALF_OPERATORS__
HIPLS_COMPARE(__half, <=) HIPLS_COMPARE(__half, >=)
HIPLS_COMPARE(__half2, <=) HIPLS_COMPARE(__half2, >=) HIPLS_COMPARE(__half2, !=)
#endif
#undef HIPLS_COMPARE
#endif
