// CUDA's __sad, which also holds where the difference is too large for an int.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
__device__ inline unsigned hipls_sad(int x, int y, unsigned sum) { return sum + (x > y ? (unsigned)x - y : (unsigned)y - x); }
#elif defined(__CUDACC__)
#define hipls_sad __sad
#endif
