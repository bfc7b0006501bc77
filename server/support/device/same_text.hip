// Compares two strings at compile time.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
__host__ __device__ constexpr bool hipls_same(const char *a, const char *b) {
  return *a == *b && (*a == 0 || hipls_same(a + 1, b + 1));
}
#endif
