// Arithmetic on wide numbers. After a subtraction the carry is 1 unless it borrowed.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <class T, class Flag> __device__ inline T hipls_add_cc(T a, T b, unsigned carry_in, Flag &carry) {
  T sum = a + b, total = sum + carry_in;
  carry = sum < a || total < sum;
  return total;
}
template <class T> __device__ inline T hipls_mul_hi(T a, T b) {
  const bool is_signed = T(-1) < 0;
  if (sizeof(T) == 8) return is_signed ? (T)__mul64hi(a, b) : (T)__umul64hi(a, b);
  return (T)((uint64_t)a * (uint64_t)b >> 8 * sizeof(T) % 64);
}
#endif
