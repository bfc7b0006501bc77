// CUDA's votes in warps of 32 lanes. Masks are those of the thread's own half of a wavefront.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
__device__ inline unsigned hipls_ballot(int yes) { return (unsigned)(__ballot(yes) >> (__lane_id() & 32)); }
__device__ inline unsigned hipls_activemask() { return hipls_ballot(1); }
__device__ inline unsigned hipls_ballot_sync(unsigned mask, int yes) { return hipls_ballot(yes) & mask; }
#elif defined(__CUDACC__)
__device__ inline unsigned hipls_ballot(int yes) { return __ballot_sync(__activemask(), yes); }
__device__ inline unsigned hipls_activemask() { return __activemask(); }
__device__ inline unsigned hipls_ballot_sync(unsigned mask, int yes) { return __ballot_sync(mask, yes); }
#endif
#if defined(__HIP__) || defined(__CUDACC__)
__device__ inline int hipls_any(int yes) { return hipls_ballot(yes) != 0; }
__device__ inline int hipls_all(int yes) { return hipls_ballot(!yes) == 0; }
__device__ inline int hipls_any_sync(unsigned mask, int yes) { return hipls_ballot_sync(mask, yes) != 0; }
__device__ inline int hipls_all_sync(unsigned mask, int yes) { return hipls_ballot_sync(mask, !yes) == 0; }
__device__ inline int hipls_uni_sync(unsigned mask, int yes) {
  return hipls_all_sync(mask, yes) | hipls_all_sync(mask, !yes);
}
#endif
