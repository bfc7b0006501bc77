// bfloat16 numbers, held as bits.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
__device__ inline float hipls_from_bf16(uint16_t bits) { return __uint_as_float((unsigned)bits << 16); }
__device__ inline uint16_t hipls_to_bf16(float x) {
  const unsigned bits = __float_as_uint(x);
  return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}
#endif
