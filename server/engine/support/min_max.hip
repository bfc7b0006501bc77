// min and max in the type that both arguments convert to, as in CUDA. A NaN loses to a number.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <class A, class B> __host__ __device__ constexpr auto hipls_min(A a, B b) -> decltype(a + b) {
  typedef decltype(a + b) Both;
  return (Both)a < (Both)b || b != b ? (Both)a : (Both)b;
}
template <class A, class B> __host__ __device__ constexpr auto hipls_max(A a, B b) -> decltype(a + b) {
  typedef decltype(a + b) Both;
  return (Both)a > (Both)b || b != b ? (Both)a : (Both)b;
}
#else
#define hipls_min min
#define hipls_max max
#endif
