// Any function of three bits, by its truth table. A constant table folds away.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
__device__ inline unsigned hipls_lop3(unsigned a, unsigned b, unsigned c, unsigned table) {
  unsigned result = 0;
#pragma unroll
  for (int row = 0; row < 8; row++)
    if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}
#endif
