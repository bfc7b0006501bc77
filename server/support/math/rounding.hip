#include "math/rounding_step.hip"
// Arithmetic with directed rounding. Each error is found on operands that are scaled near 1, where
// it cannot underflow. An infinite or NaN operand gives an error of NaN, which changes nothing.
#if defined(__HIP__)
template <class T> __device__ inline T hipls_add(T a, T b, hipls_rounding mode) {
#pragma clang fp contract(off)
  // Only when rounding down is x - x a negative zero.
  const T sum = mode == hipls_down && a == -b && a + b == 0 ? (signbit(a) || signbit(b) ? (T)-0.0 : 0) : a + b;
  return hipls_round(sum, fabs(a) < fabs(b) ? a - (sum - b) : b - (sum - a), mode);
}
template <class T> __device__ inline T hipls_mul(T a, T b, hipls_rounding mode) {
#pragma clang fp contract(off)
  int a_power, b_power;
  const T product = a * b, x = frexp(a, &a_power), y = frexp(b, &b_power);
  if (!isfinite(a) || !isfinite(b)) return product;
  return hipls_round<T>(product, fma(x, y, -ldexp(product, -a_power - b_power)), mode);
}
template <class T> __device__ inline T hipls_div(T a, T b, hipls_rounding mode) {
  int a_power, b_power;
  const T quotient = a / b, x = frexp(a, &a_power), y = frexp(b, &b_power);
  if (!isfinite(a) || !isfinite(b) || b == 0) return quotient;
  const T rest = fma(-ldexp(quotient, b_power - a_power), y, x);
  return hipls_round(quotient, b < 0 ? -rest : rest, mode);
}
template <class T> __device__ inline T hipls_sqrt(T a, hipls_rounding mode) {
  int power;
  const T root = sizeof(T) == 4 ? __builtin_sqrtf(a) : sqrt(a), x = frexp(a, &power);
  if (!isfinite(a)) return root;
  const T scaled = ldexp(root, -(power >> 1));
  return hipls_round<T>(root, fma(-scaled, scaled, power & 1 ? 2 * x : x), mode);
}
#endif
