// The 48 bits of the product of two numbers of 24 bits.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <class T> __device__ inline int64_t hipls_mul24(T a, T b) {
  return (int64_t)((T)((unsigned)a << 8) >> 8) * ((T)((unsigned)b << 8) >> 8);
}
#endif
