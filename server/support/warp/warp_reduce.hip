#include "warp/warp_shuffle.hip"
#include "warp/warp_vote.hip"
// CUDA's reductions over the lanes that a mask names, in warps of 32 lanes.
#if defined(__HIP__)
template <class T, class Combine> __device__ inline T hipls_fold_lanes(unsigned mask, T value, Combine combine) {
  unsigned rest = hipls_ballot_sync(mask, 1);
  if (rest == 0xffffffffu) {
    for (int step = 16; step; step /= 2) value = combine(value, hipls_shfl_xor_sync(mask, value, step));
    return value;
  }
  T total = hipls_shfl_sync(mask, value, __builtin_ctz(rest));
  while (rest &= rest - 1) total = combine(total, hipls_shfl_sync(mask, value, __builtin_ctz(rest)));
  return total;
}
#define HIPLS_REDUCTION(name, T, combined)                                \
  __device__ inline T hipls_reduce_##name##_sync(unsigned mask, T value) { \
    return hipls_fold_lanes(mask, value, [](T a, T b) -> T { return combined; }); \
  }
HIPLS_REDUCTION(add, int, (unsigned)a + (unsigned)b)
HIPLS_REDUCTION(min, int, a < b ? a : b)
HIPLS_REDUCTION(max, int, a < b ? b : a)
HIPLS_REDUCTION(add, unsigned, a + b)
HIPLS_REDUCTION(min, unsigned, a < b ? a : b)
HIPLS_REDUCTION(max, unsigned, a < b ? b : a)
HIPLS_REDUCTION(and, unsigned, a & b)
HIPLS_REDUCTION(or, unsigned, a | b)
HIPLS_REDUCTION(xor, unsigned, a ^ b)
#undef HIPLS_REDUCTION
#elif defined(__CUDACC__)
#define hipls_reduce_add_sync __reduce_add_sync
#define hipls_reduce_min_sync __reduce_min_sync
#define hipls_reduce_max_sync __reduce_max_sync
#define hipls_reduce_and_sync __reduce_and_sync
#define hipls_reduce_or_sync __reduce_or_sync
#define hipls_reduce_xor_sync __reduce_xor_sync
#endif
