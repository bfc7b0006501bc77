#include "math/mixed_min_max.hip"
// CUDA's min and max for host code, where HIP has only those for int. The attribute lets them
// stand beside other declarations with the same parameters.
#if defined(__HIP__) && !defined(__HIPCC_RTC__)
#define HIPLS_EXTREME(name, beats, A, B)                                                     \
  constexpr decltype((A)0 + (B)0) (name)(A a, B b) __attribute__((host, enable_if(true, ""))) { \
    return (decltype(a + b))a beats (decltype(a + b))b || b != b ? a : b;                    \
  }
#define HIPLS_EXTREMES(A, B) HIPLS_EXTREME(min, <, A, B) HIPLS_EXTREME(max, >, A, B)
#define HIPLS_MIXED(A, B) HIPLS_EXTREMES(A, B) HIPLS_EXTREMES(B, A) HIPLS_EXTREMES(B, B)
extern "C++" {
HIPLS_MIXED(int, unsigned)
HIPLS_MIXED(long, unsigned long) HIPLS_EXTREMES(long, long)
HIPLS_MIXED(long long, unsigned long long) HIPLS_EXTREMES(long long, long long)
HIPLS_MIXED(float, double) HIPLS_EXTREMES(float, float)
}
#undef HIPLS_MIXED
#undef HIPLS_EXTREMES
#undef HIPLS_EXTREME
#endif
