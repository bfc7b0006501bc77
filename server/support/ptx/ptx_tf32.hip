// Rounds to 10 bits of fraction, with ties away from zero.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
__device__ inline unsigned hipls_to_tf32(float x) {
  return (__float_as_uint(x) + (isfinite(x) ? 0x1000 : 0)) & ~0x1fffu;
}
#endif
