#include "math/half_values.hip"
// Functions on pairs of half or bfloat16 values, element by element.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <class Pair> __device__ inline Pair hipls_hmax2(Pair a, Pair b) {
  return hipls_halves<Pair>::each(a, b, [](float x, float y) { return fmaxf(x, y); });
}
template <class Pair> __device__ inline Pair hipls_hmin2(Pair a, Pair b) {
  return hipls_halves<Pair>::each(a, b, [](float x, float y) { return fminf(x, y); });
}
struct __half;
template <class Half, int = 1 / !__is_same(Half, __half)>
__device__ inline Half hipls_htanh(Half a) { return Half(tanhf((float)a)); }
// PyTorch builds with __HIP_NO_HALF_CONVERSIONS__, which leaves a __half no casts.
template <class Half, long = 1 / __is_same(Half, __half)> __device__ inline Half hipls_htanh(Half a) {
  _Float16 value;
  __builtin_memcpy(&value, (const void *)&a, sizeof value);
  value = (_Float16)tanhf((float)value);
  __builtin_memcpy((void *)&a, &value, sizeof value);
  return a;
}
template <class Pair> __device__ inline Pair hipls_h2tanh(Pair a) { return Pair(hipls_htanh(a.x), hipls_htanh(a.y)); }
#elif defined(__CUDACC__)
#define hipls_hmax2 __hmax2
#define hipls_hmin2 __hmin2
#define hipls_htanh htanh
#define hipls_h2tanh h2tanh
#endif
