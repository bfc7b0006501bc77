// The pointer for an offset into shared memory, which is the low half of any pointer there.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <class Offset> __device__ inline void *hipls_shared_pointer(Offset offset) {
  return (void *)(__attribute__((address_space(3))) void *)(uintptr_t)(unsigned)(uintptr_t)offset;
}
#elif defined(__CUDACC__)
#define hipls_shared_pointer __cvta_shared_to_generic
#endif
