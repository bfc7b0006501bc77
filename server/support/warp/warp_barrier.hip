// __syncwarp. The lanes of a wavefront are in step already: this orders their memory accesses.
// hipls_lockstep() does the same for whichever lanes are active.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
__device__ inline void hipls_lockstep() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
__device__ inline void hipls_syncwarp(unsigned long long = 0) { hipls_lockstep(); }
#elif defined(__CUDACC__)
__device__ inline void hipls_lockstep() { __syncwarp(__activemask()); }
__device__ inline void hipls_syncwarp(unsigned mask = 0xffffffffu) { __syncwarp(mask); }
#endif
