#include "math/rounding_fma.hip"
// The multiply-adds that CUDA has with _rz, _rd and _ru.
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
HIPLS_ROUNDINGS(float, fmaf, (float a, float b, float c), (a, b, c), hipls_fma, a, b, c)
HIPLS_ROUNDINGS(float, fmaf_ieee, (float a, float b, float c), (a, b, c), hipls_fma, a, b, c)
HIPLS_ROUNDINGS(double, fma, (double a, double b, double c), (a, b, c), hipls_fma, a, b, c)
#undef HIPLS_ROUNDINGS
#undef HIPLS_ROUNDED
