// min and max in the type that both numbers convert to, as in CUDA. A NaN loses to a number.
// Anything but numbers goes to its own min or max.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define HIPLS_EXTREME(name, beats)                                                                \
  template <class A, class B, class Both = decltype(A() + B()), int = 1 / !(__is_class(A) || __is_class(B))> \
  __host__ __device__ constexpr Both hipls_##name(A a, B b) {                                     \
    return (Both)a beats (Both)b || b != b ? (Both)a : (Both)b;                                   \
  }                                                                                               \
  template <class A, class B, int = 1 / (__is_class(A) || __is_class(B))>                         \
  __host__ __device__ auto hipls_##name(const A &a, const B &b) -> decltype(name(a, b)) { return name(a, b); }
HIPLS_EXTREME(min, <)
HIPLS_EXTREME(max, >)
#undef HIPLS_EXTREME
#else
#define hipls_min min
#define hipls_max max
#endif
