// Dot products of packed bytes and halves. A and B, int or unsigned, give each side's sign.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <class A, class B> __device__ inline unsigned hipls_dot4(unsigned a, unsigned b, unsigned sum) {
#if defined(__gfx906__) || defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || \
    defined(__gfx950__) || defined(__gfx1030__)
  if (A(-1) < 0 && B(-1) < 0) return __builtin_amdgcn_sdot4(a, b, sum, false);
  if (A(-1) > 0 && B(-1) > 0) return __builtin_amdgcn_udot4(a, b, sum, false);
#elif defined(__GFX11__) || defined(__GFX12__)
  return __builtin_amdgcn_sudot4(A(-1) < 0, a, B(-1) < 0, b, sum, false);
#endif
#pragma unroll
  for (int shift = 0; shift < 32; shift += 8)
    sum += (unsigned)((A)(a << shift) >> 24) * (unsigned)((B)(b << shift) >> 24);
  return sum;
}
template <class A, class B> __device__ inline unsigned hipls_dot2(unsigned a, unsigned b, unsigned sum) {
  return sum + (unsigned)((A)(a << 16) >> 16) * (unsigned)((B)(b << 24) >> 24) +
         (unsigned)((A)a >> 16) * (unsigned)((B)(b << 16) >> 24);
}
#endif
