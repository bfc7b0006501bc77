#include "device/fallback_parameter.hip"
#include "device/small_atomics.hip"
// CUDA's atomics and __ldg for 16-bit values and their pairs.
#if defined(__HIP__)
struct __half;
struct __half2;
struct __hip_bfloat16;
struct __hip_bfloat162;
template <class T> __device__ inline T hipls_atomic_add_halves(T *address, T value) { return hipls_atomic_add(address, value); }
#define HIPLS_HALF_OVERLOADS(Half, add)                                                          \
  template <class T = Half>                                                                      \
  __device__ T atomicAdd(hipls_fallback<Half *> address, typename hipls_fallback_of<T>::type value) { \
    return add((T *)address.value, value.value);                                                 \
  }                                                                                              \
  template <class T = Half> __device__ T __ldg(hipls_fallback<const Half *> from) { return *(const T *)from.value; }
HIPLS_HALF_OVERLOADS(__half, hipls_atomic_add_halves)
HIPLS_HALF_OVERLOADS(__half2, hipls_atomic_add_halves)
HIPLS_HALF_OVERLOADS(__hip_bfloat16, hipls_atomic_add)
HIPLS_HALF_OVERLOADS(__hip_bfloat162, hipls_atomic_add2)
#undef HIPLS_HALF_OVERLOADS
__device__ inline unsigned short atomicCAS(hipls_fallback<unsigned short *> address, hipls_fallback<unsigned short> expected,
                                           hipls_fallback<unsigned short> value) {
  return hipls_atomic_cas(address.value, expected.value, value.value);
}
#endif
