#include "math/half_values.hip"
// Clamps each element to the range from 0 to 1. As in CUDA, a NaN becomes 0.
#if defined(__HIP__)
template <class T> HIPLS_HOST_DEVICE inline T hipls_saturate_halves(T a) {
  return hipls_halves<T>::each(a, a, [](float x, float) { return x > 0 ? (x < 1 ? x : 1) : 0; });
}
#elif defined(__CUDACC__)
template <class T, int = 1 / (sizeof(T) == 2)> __device__ inline T hipls_saturate_halves(T a) { return __hadd_sat(a, T()); }
template <class T, long = 1 / (sizeof(T) == 4)> __device__ inline T hipls_saturate_halves(T a) { return __hadd2_sat(a, T()); }
#endif
