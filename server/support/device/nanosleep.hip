// Sleeps about so long, and a millisecond at most. A step is 64 cycles, taken to be 32 ns.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
__device__ inline void hipls_nanosleep(unsigned nanoseconds) {
  for (unsigned steps = min(nanoseconds, 1000000u) / 32; steps; steps--) __builtin_amdgcn_s_sleep(1);
}
#elif defined(__CUDACC__)
#define hipls_nanosleep __nanosleep
#endif
