#include "math/dot_product.hip"
// CUDA's __dp4a, __dp2a_lo and __dp2a_hi.
#if defined(__HIP__)
template <class Vector> __device__ inline unsigned hipls_packed(Vector lanes) {
  unsigned bits;
  __builtin_memcpy(&bits, &lanes, sizeof bits);
  return bits;
}
#define HIPLS_DOT(name, T, A, B, dot, shift) \
  __device__ inline T hipls_##name(T a, T b, T c) { return dot<T, T>(a, b >> shift, c); } \
  __device__ inline T hipls_##name(A a, B b, T c) { return dot<T, T>(hipls_packed(a), hipls_packed(b) >> shift, c); }
HIPLS_DOT(dp4a, int, char4, char4, hipls_dot4, 0)
HIPLS_DOT(dp4a, unsigned, uchar4, uchar4, hipls_dot4, 0)
HIPLS_DOT(dp2a_lo, int, short2, char4, hipls_dot2, 0)
HIPLS_DOT(dp2a_lo, unsigned, ushort2, uchar4, hipls_dot2, 0)
HIPLS_DOT(dp2a_hi, int, short2, char4, hipls_dot2, 16)
HIPLS_DOT(dp2a_hi, unsigned, ushort2, uchar4, hipls_dot2, 16)
#undef HIPLS_DOT
#elif defined(__CUDACC__)
#define hipls_dp4a __dp4a
#define hipls_dp2a_lo __dp2a_lo
#define hipls_dp2a_hi __dp2a_hi
#endif
