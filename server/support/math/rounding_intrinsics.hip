#include "math/rounding.hip"
// The arithmetic that CUDA has with _rz, _rd and _ru.
#if defined(__HIP__)
#define HIPLS_ROUNDED(T, name, mode, parameters, arguments, function, ...) \
  __device__ inline T hipls_##name parameters { return function<T>(__VA_ARGS__, mode); }
#elif defined(__CUDACC__)
#define HIPLS_ROUNDED(T, name, mode, parameters, arguments, ...) \
  __device__ inline T hipls_##name parameters { return __##name arguments; }
#else
#define HIPLS_ROUNDED(...)
#endif
#define HIPLS_ROUNDINGS(T, name, parameters, arguments, function, ...) \
  HIPLS_ROUNDED(T, name##_rz, hipls_to_zero, parameters, arguments, function, __VA_ARGS__) \
  HIPLS_ROUNDED(T, name##_rd, hipls_down, parameters, arguments, function, __VA_ARGS__) \
  HIPLS_ROUNDED(T, name##_ru, hipls_up, parameters, arguments, function, __VA_ARGS__)
HIPLS_ROUNDINGS(float, fadd, (float a, float b), (a, b), hipls_add, a, b)
HIPLS_ROUNDINGS(float, fsub, (float a, float b), (a, b), hipls_add, a, -b)
HIPLS_ROUNDINGS(float, fmul, (float a, float b), (a, b), hipls_mul, a, b)
HIPLS_ROUNDINGS(float, fdiv, (float a, float b), (a, b), hipls_div, a, b)
HIPLS_ROUNDINGS(float, frcp, (float a), (a), hipls_div, 1, a)
HIPLS_ROUNDINGS(float, fsqrt, (float a), (a), hipls_sqrt, a)
HIPLS_ROUNDINGS(double, dadd, (double a, double b), (a, b), hipls_add, a, b)
HIPLS_ROUNDINGS(double, dsub, (double a, double b), (a, b), hipls_add, a, -b)
HIPLS_ROUNDINGS(double, dmul, (double a, double b), (a, b), hipls_mul, a, b)
HIPLS_ROUNDINGS(double, ddiv, (double a, double b), (a, b), hipls_div, a, b)
HIPLS_ROUNDINGS(double, drcp, (double a), (a), hipls_div, 1, a)
HIPLS_ROUNDINGS(double, dsqrt, (double a), (a), hipls_sqrt, a)
#undef HIPLS_ROUNDINGS
#undef HIPLS_ROUNDED
