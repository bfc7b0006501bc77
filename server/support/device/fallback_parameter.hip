// A parameter of type T that matches worse than any other. So an overload that has such parameters
// gives way to the project's own, and to one that a later ROCm adds.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <class T> struct hipls_fallback {
  static __host__ __device__ void take(T);
  template <class From, class = decltype(take(*(From *)0))>
  __host__ __device__ hipls_fallback(From from) : value(from) {}
  T value;
};
template <class T> struct hipls_fallback_of { typedef hipls_fallback<T> type; };
#endif
