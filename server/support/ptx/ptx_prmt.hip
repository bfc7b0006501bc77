// Picks four of eight bytes. Unlike __byte_perm, a selector's top bit spreads the byte's sign.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
__device__ inline unsigned hipls_prmt(unsigned a, unsigned b, unsigned selectors) {
  unsigned result = 0;
#pragma unroll
  for (int i = 0; i < 4; i++, selectors >>= 4) {
    const unsigned byte = (selectors & 4 ? b : a) >> 8 * (selectors & 3) & 255;
    result |= (selectors & 8 ? (byte >> 7) * 255 : byte) << 8 * i;
  }
  return result;
}
#endif
