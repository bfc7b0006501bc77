// PTX's modifiers and tests of floating-point numbers.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
__device__ inline float hipls_ftz(float x) { return fabsf(x) < 1.17549435e-38f ? copysignf(0.0f, x) : x; }
template <class T> __device__ inline T hipls_sat(T x) { return x > 0 ? (x < 1 ? x : 1) : 0; }
__device__ inline float hipls_limit(float x, float most) { return x > most ? most : x < -most ? -most : x; }

// -0 is less than +0. A NaN is passed over, unless it is asked for.
template <class T> __device__ inline T hipls_fmin(T a, T b, bool keeps_nan = false) {
  if (a != a || b != b) return (a != a) == keeps_nan ? a : b;
  return a < b || (a == b && signbit(a)) ? a : b;
}
template <class T> __device__ inline T hipls_fmax(T a, T b, bool keeps_nan = false) {
  return -hipls_fmin(-a, -b, keeps_nan);
}
template <class T> __device__ inline bool hipls_is_subnormal(T x) {
  return x != 0 && fabs((double)x) < (sizeof(T) == 4 ? 1.1754943508222875e-38 : 2.2250738585072014e-308);
}
// As in PTX, zero counts as normal.
template <class T> __device__ inline bool hipls_is_normal(T x) { return isfinite(x) && !hipls_is_subnormal(x); }
#endif
