#include "math/rounding.hip"
// A multiply-add with directed rounding. Its error is found as by Boldo and Muller.
#if defined(__HIP__)
template <class T> __device__ inline T hipls_two_sum(T a, T b, T &error) {
#pragma clang fp contract(off)
  const T sum = a + b, part = sum - a;
  error = (a - (sum - part)) + (b - part);
  return sum;
}
template <class T> __device__ inline T hipls_fma(T a, T b, T c, hipls_rounding mode) {
#pragma clang fp contract(off)
  const T nearest = fma(a, b, c);
  if (!isfinite(a) || !isfinite(b) || !isfinite(c)) return nearest;
  if (a == 0 || b == 0) return hipls_add(a * b, c, mode);
  const int reach = sizeof(T) == 4 ? 54 : 112; // beyond it, the smaller term counts by its sign alone
  int a_power, b_power, c_power;
  const T x = frexp(a, &a_power), y = frexp(b, &b_power), z = frexp(c, &c_power);
  const int power = a_power + b_power, gap = c_power - power;
  if (c != 0 && gap > reach) return hipls_round(nearest, x * y, mode);
  T low, middle;
  const T high = x * y, addend = ldexp(z, gap < -reach ? -reach : gap);
  const T sum = hipls_two_sum(high, hipls_two_sum<T>(addend, fma(x, y, -high), low), middle);
  const T error = ((sum - ldexp(nearest, -power)) + middle) + low;
  if (mode == hipls_down && nearest == 0 && error == 0) return (T)-0.0;
  return hipls_round(nearest, error, mode);
}
#endif
