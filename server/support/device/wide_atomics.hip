#include "device/fallback_parameter.hip"
// CUDA's bitwise atomics for long long, and its atomicAdd for vectors, which is atomic per element.
#if defined(__HIP__)
#define HIPLS_BIT_ATOMIC(name)                                                                        \
  __device__ inline long long name(hipls_fallback<long long *> address, hipls_fallback<long long> bits) { \
    return (long long)name((unsigned long long *)address.value, (unsigned long long)bits.value);      \
  }
HIPLS_BIT_ATOMIC(atomicAnd)
HIPLS_BIT_ATOMIC(atomicOr)
HIPLS_BIT_ATOMIC(atomicXor)
HIPLS_BIT_ATOMIC(atomicAnd_system)
HIPLS_BIT_ATOMIC(atomicOr_system)
HIPLS_BIT_ATOMIC(atomicXor_system)
#undef HIPLS_BIT_ATOMIC
__device__ inline float2 atomicAdd(hipls_fallback<float2 *> address, hipls_fallback<float2> add) {
  float *sums = (float *)address.value;
  return make_float2(atomicAdd(sums, add.value.x), atomicAdd(sums + 1, add.value.y));
}
__device__ inline float4 atomicAdd(hipls_fallback<float4 *> address, hipls_fallback<float4> add) {
  float *sums = (float *)address.value;
  return make_float4(atomicAdd(sums, add.value.x), atomicAdd(sums + 1, add.value.y),
                     atomicAdd(sums + 2, add.value.z), atomicAdd(sums + 3, add.value.w));
}
#endif
