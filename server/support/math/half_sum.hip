// The sum of two 16-bit values, or of two pairs.
#if defined(__HIP__) || defined(__CUDACC__)
#if defined(__HIP__)
#include <hip/hip_runtime.h>
struct __half;
struct __half2;
// ROCm 6 hides its functions for these two types from code that comes before hip_fp16.h.
template <class T, int = 1 / (__is_same(T, __half) || __is_same(T, __half2))>
__device__ inline T hipls_small_sum(T a, T b, int) {
  _Float16 sums[2] = {}, terms[2] = {};
  __builtin_memcpy(sums, (const void *)&a, sizeof a);
  __builtin_memcpy(terms, (const void *)&b, sizeof b);
  sums[0] += terms[0];
  sums[1] += terms[1];
  __builtin_memcpy((void *)&a, sums, sizeof a);
  return a;
}
#endif
template <class T, int = 1 / (sizeof(T) == 2)> __device__ inline T hipls_small_sum(T a, T b, long) { return __hadd(a, b); }
template <class T, long = 1 / (sizeof(T) == 4)> __device__ inline T hipls_small_sum(T a, T b, long) { return __hadd2(a, b); }
#endif
