// Functions that CUDA's headers give to host code too, and HIP's only to device code.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#include <math.h>
template <class T> __host__ __device__ inline auto hipls_rsqrt(T x) -> decltype(sqrt(x)) {
#ifdef __HIP_DEVICE_COMPILE__
  return rsqrt((decltype(sqrt(x)))x);
#else
  return 1 / sqrt((double)x);
#endif
}
__host__ __device__ inline float hipls_rsqrtf(float x) { return hipls_rsqrt(x); }
__host__ __device__ inline double hipls_normcdf(double x) { return erfc(x * -0.70710678118654752440) / 2; }
__host__ __device__ inline float hipls_normcdff(float x) { return (float)hipls_normcdf(x); }
#else
#define hipls_rsqrt rsqrt
#define hipls_rsqrtf rsqrtf
#define hipls_normcdf normcdf
#define hipls_normcdff normcdff
#endif
