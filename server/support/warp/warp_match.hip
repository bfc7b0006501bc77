#include "warp/warp_shuffle.hip"
#include "warp/warp_vote.hip"
// CUDA's matches in warps of 32 lanes. They compare bits, so a NaN matches itself.
#if defined(__HIP__)
template <class T> __device__ inline unsigned hipls_match_any_sync(unsigned mask, T value) {
  static_assert(sizeof(T) <= 8, "a match takes at most 64 bits");
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, (const void *)&value, sizeof(T));
  unsigned peers = 0;
  for (unsigned rest = hipls_ballot_sync(mask, 1); rest;) {
    bool is_same = bits == hipls_shfl_sync(mask, bits, __builtin_ctz(rest));
    unsigned same = hipls_ballot_sync(mask, is_same);
    if (is_same) peers = same;
    rest &= ~same;
  }
  return peers;
}
template <class T> __device__ inline unsigned hipls_match_all_sync(unsigned mask, T value, int *agree) {
  unsigned present = hipls_ballot_sync(mask, 1);
  *agree = hipls_match_any_sync(mask, value) == present;
  return *agree ? present : 0;
}
#elif defined(__CUDACC__)
#define hipls_match_any_sync __match_any_sync
#define hipls_match_all_sync __match_all_sync
#endif
