// Gives an atomic's result after a fence, so that later reads see what came before that atomic.
#if defined(__HIP__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>
template <class T> __device__ inline T hipls_then_fence(T result) {
  __threadfence();
  return result;
}
#endif
