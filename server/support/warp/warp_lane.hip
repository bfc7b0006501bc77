// The thread's lane in its warp of 32. A wavefront of 64 lanes holds two such warps.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
__device__ inline unsigned hipls_lane_id() { return __lane_id() & 31; }
#elif defined(__CUDACC__)
__device__ inline unsigned hipls_lane_id() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) & 31;
}
#endif
