// Shifts that allow any count.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <class T> __device__ inline T hipls_shl(T x, unsigned count) {
  return count < 8 * sizeof(T) ? (T)(x << count) : 0;
}
template <class T> __device__ inline T hipls_shr(T x, unsigned count) {
  return count < 8 * sizeof(T) ? (T)(x >> count) : (T)(x >> (8 * sizeof(T) - 1) >> 1);
}
#endif
