// min and max of two integer types give an integer, as in CUDA. The attribute puts these before
// Clang's templates, which give a double, but not before a function for the very types.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define HIPLS_MIXED(name, beats)                                                                   \
  template <class A, class B, int = 1 / (__is_integral(A) && __is_integral(B) && !__is_same(A, B))> \
  __device__ constexpr decltype(A() + B()) (name)(A a, B b) __attribute__((enable_if(true, ""))) { \
    return (decltype(a + b))a beats (decltype(a + b))b ? a : b;                                    \
  }
extern "C++" {
HIPLS_MIXED(min, <)
HIPLS_MIXED(max, >)
}
#undef HIPLS_MIXED
#endif
