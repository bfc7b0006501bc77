// One operation on each byte or half of a word. A and B are the types of the two sides' lanes.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
enum hipls_op {
  hipls_op_add, hipls_op_sub, hipls_op_absdiff, hipls_op_min, hipls_op_max, hipls_op_avrg,
  hipls_op_eq, hipls_op_ne, hipls_op_lt, hipls_op_le, hipls_op_gt, hipls_op_ge, hipls_op_halve
};
template <class T> __device__ inline T hipls_apply(hipls_op op, T a, T b) {
  switch (op) {
  case hipls_op_add: return a + b;
  case hipls_op_sub: return a - b;
  case hipls_op_absdiff: return a < b ? b - a : a - b;
  case hipls_op_min: return a < b ? a : b;
  case hipls_op_max: return a < b ? b : a;
  case hipls_op_avrg: return (a + b + (a + b >= 0)) >> 1;
  case hipls_op_eq: return a == b;
  case hipls_op_ne: return a != b;
  case hipls_op_lt: return a < b;
  case hipls_op_le: return a <= b;
  case hipls_op_gt: return a > b;
  case hipls_op_ge: return a >= b;
  default: return (a + b) >> 1;
  }
}
template <class A, class B = A> __device__ inline unsigned hipls_simd(hipls_op op, unsigned a, unsigned b) {
  const int bits = 8 * sizeof(A);
  unsigned result = 0;
#pragma unroll
  for (int at = 0; at < 32; at += bits)
    result |= (hipls_apply<int>(op, (A)(a >> at), (B)(b >> at)) & ((1u << bits) - 1)) << at;
  return result;
}
template <class Result, class A = Result, class B = A>
__device__ inline unsigned hipls_simd_sat(hipls_op op, unsigned a, unsigned b) {
  const int bits = 8 * sizeof(A), least = Result(-1) < 0 ? -(1 << (bits - 1)) : 0;
  const int most = least + (1 << bits) - 1;
  unsigned result = 0;
#pragma unroll
  for (int at = 0; at < 32; at += bits) {
    const int lane = hipls_apply<int>(op, (A)(a >> at), (B)(b >> at));
    result |= ((lane < least ? least : lane > most ? most : lane) & ((1u << bits) - 1)) << at;
  }
  return result;
}
template <class A, class B = A>
__device__ inline unsigned hipls_simd_sum(hipls_op op, unsigned a, unsigned b, unsigned lanes = ~0u) {
  unsigned sum = 0;
#pragma unroll
  for (int at = 0; at < 32; at += 8 * sizeof(A))
    if (lanes >> at & 1) sum += hipls_apply<int>(op, (A)(a >> at), (B)(b >> at));
  return sum;
}
#endif
