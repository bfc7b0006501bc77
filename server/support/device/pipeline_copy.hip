// Copies into shared memory. Each is done when it returns, so a wait only has to keep the order.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
__device__ inline void hipls_pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeros = 0) {
  __builtin_memcpy(to, from, size - zeros);
  __builtin_memset((char *)to + size - zeros, 0, zeros);
}
__device__ inline void hipls_pipeline_commit() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
__device__ inline void hipls_pipeline_wait_prior(size_t) { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
#elif defined(__CUDACC__)
#define hipls_pipeline_memcpy_async __pipeline_memcpy_async
#define hipls_pipeline_commit __pipeline_commit
#define hipls_pipeline_wait_prior __pipeline_wait_prior
#endif
