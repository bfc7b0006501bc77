// Which memory a pointer leads to.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#ifdef __HIP_DEVICE_COMPILE__
__device__ inline unsigned hipls_is_shared(const void *address) { return __builtin_amdgcn_is_shared(address); }
__device__ inline unsigned hipls_is_local(const void *address) { return __builtin_amdgcn_is_private(address); }
#else
__device__ unsigned hipls_is_shared(const void *address), hipls_is_local(const void *address);
#endif
__device__ inline unsigned hipls_is_global(const void *address) {
  return !hipls_is_shared(address) && !hipls_is_local(address);
}
#elif defined(__CUDACC__)
#define hipls_is_shared __isShared
#define hipls_is_local __isLocal
#define hipls_is_global __isGlobal
#endif
