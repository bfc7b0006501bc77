// Wrapping counters that the host and other GPUs see.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
__device__ inline unsigned hipls_atomic_inc_system(unsigned *counter, unsigned limit) {
  unsigned seen = *counter, old;
  do old = seen; while ((seen = atomicCAS_system(counter, old, old >= limit ? 0 : old + 1)) != old);
  return old;
}
__device__ inline unsigned hipls_atomic_dec_system(unsigned *counter, unsigned limit) {
  unsigned seen = *counter, old;
  do old = seen; while ((seen = atomicCAS_system(counter, old, old == 0 || old > limit ? limit : old - 1)) != old);
  return old;
}
#elif defined(__CUDACC__)
#define hipls_atomic_inc_system atomicInc_system
#define hipls_atomic_dec_system atomicDec_system
#endif
