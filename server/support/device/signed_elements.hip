// Shows the elements of char1 to char4 as signed char, as in CUDA. Other values stay as they are.
#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
#include <hip/hip_runtime.h>
struct __attribute__((may_alias)) hipls_signed_elements { signed char x, y, z, w; };
template <class T> __host__ __device__ constexpr T &&hipls_signed(T &&other) { return (T &&)other; }
#define HIPLS_SIGNED(qualifier, from, to)                                                          \
  template <unsigned Count> __host__ __device__ qualifier hipls_signed_elements to                 \
  hipls_signed(qualifier HIP_vector_type<char, Count> from chars) { return (qualifier hipls_signed_elements to)chars; }
HIPLS_SIGNED(, &, &)
HIPLS_SIGNED(, &&, &)
HIPLS_SIGNED(, *, *)
HIPLS_SIGNED(const, &, &)
HIPLS_SIGNED(const, *, *)
#undef HIPLS_SIGNED
#else
#define hipls_signed(...) (__VA_ARGS__)
#endif
