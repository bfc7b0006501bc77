#include "device/fallback_parameter.hip"
// CUDA's sincos and sincospi for float.
#if defined(__HIP__)
#include <math.h>
__host__ __device__ inline void sincos(hipls_fallback<float> x, hipls_fallback<float *> sine, hipls_fallback<float *> cosine) {
  sincosf(x.value, sine.value, cosine.value);
}
__device__ inline void sincospi(hipls_fallback<float> x, hipls_fallback<float *> sine, hipls_fallback<float *> cosine) {
  sincospif(x.value, sine.value, cosine.value);
}
#endif
