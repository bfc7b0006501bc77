// PTX's carry flag, for carries that pass between functions or macros. It takes 1 KiB of shared memory.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
__device__ inline bool &hipls_carry_flag() {
  __shared__ bool flags[1024];
  return flags[threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)];
}
#endif
