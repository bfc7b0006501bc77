// Half-precision numbers, and pairs of them, held as bits.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
__device__ inline float hipls_from_f16(uint16_t bits) { return __half2float(__ushort_as_half(bits)); }
__device__ inline uint16_t hipls_to_f16(float x) { return __half_as_ushort(__float2half(x)); }
__device__ inline float hipls_fma_f16(float a, float b, float c) {
  return __half2float(__hfma(__float2half(a), __float2half(b), __float2half(c)));
}
__device__ inline __half2 hipls_half2(unsigned bits) {
  return __halves2half2(__ushort_as_half(bits), __ushort_as_half(bits >> 16));
}
__device__ inline unsigned hipls_half2_bits(__half2 x) {
  return __half_as_ushort(__low2half(x)) | (unsigned)__half_as_ushort(__high2half(x)) << 16;
}
__device__ inline unsigned hipls_add_f16x2(unsigned a, unsigned b) {
  return hipls_half2_bits(__hadd2(hipls_half2(a), hipls_half2(b)));
}
__device__ inline unsigned hipls_sub_f16x2(unsigned a, unsigned b) {
  return hipls_half2_bits(__hsub2(hipls_half2(a), hipls_half2(b)));
}
__device__ inline unsigned hipls_mul_f16x2(unsigned a, unsigned b) {
  return hipls_half2_bits(__hmul2(hipls_half2(a), hipls_half2(b)));
}
__device__ inline unsigned hipls_fma_f16x2(unsigned a, unsigned b, unsigned c) {
  return hipls_half2_bits(__hfma2(hipls_half2(a), hipls_half2(b), hipls_half2(c)));
}
#endif
