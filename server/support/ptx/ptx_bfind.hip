// The place of the highest bit that is not the sign, or the shift that brings it to the top.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <class T> __device__ inline unsigned hipls_bfind(T x, bool as_shift = false) {
  const uint64_t bits = T(-1) < 0 && (int64_t)x < 0 ? ~x : x;
  if (bits == 0) return ~0u;
  const unsigned place = 63 - __clzll(bits);
  return as_shift ? 8 * sizeof(T) - 1 - place : place;
}
#endif
