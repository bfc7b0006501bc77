#include "ptx/ptx_shift.hip"
// Bit fields that may be empty, or reach past the end of the word.
#if defined(__HIP__)
template <class T> __device__ inline T hipls_bfe(T x, unsigned start, unsigned length) {
  const unsigned bits = 8 * sizeof(T);
  if (bits == 32) start &= 255, length &= 255;
  if (length == 0) return 0;
  x = hipls_shr(x, start);
  return length < bits ? (T)((uint64_t)x << (bits - length)) >> (bits - length) : x;
}
template <class T> __device__ inline T hipls_bfi(T field, T x, unsigned start, unsigned length) {
  if (sizeof(T) == 4) start &= 255, length &= 255;
  const T mask = hipls_shl<T>(~hipls_shl<T>(~T(0), length), start);
  return (x & ~mask) | (hipls_shl(field, start) & mask);
}
#endif
