#include "warp/warp_lane.hip"
// The lanes of the thread's warp of 32 that stand below, at or above its own.
#if defined(__HIP__) || defined(__CUDACC__)
__device__ inline unsigned hipls_lanemask_eq() { return 1u << hipls_lane_id(); }
__device__ inline unsigned hipls_lanemask_lt() { return hipls_lanemask_eq() - 1; }
__device__ inline unsigned hipls_lanemask_le() { return hipls_lanemask_eq() * 2 - 1; }
__device__ inline unsigned hipls_lanemask_gt() { return ~hipls_lanemask_le(); }
__device__ inline unsigned hipls_lanemask_ge() { return ~hipls_lanemask_lt(); }
#endif
