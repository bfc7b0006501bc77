// Tensor-core code keeps NVIDIA's layout of registers on warps of 32 lanes, of which a wavefront may hold two.
// A matrix is cut into tiles of 8 rows. Lane 4 * row + quarter holds that quarter of the row.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define HIPLS_TENSOR __device__ inline __attribute__((always_inline))
#define HIPLS_EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
namespace hipls_tensor {
template <class Word, int Count> struct words {
  Word at[Count];
};
HIPLS_TENSOR unsigned lane() { return __lane_id() % 32; }

// The word of lane `from` of the wavefront, and of this warp.
template <class Word> HIPLS_TENSOR Word pull(Word word, unsigned from) {
  words<int, sizeof word / 4> parts = __builtin_bit_cast(decltype(parts), word);
  for (int &part : parts.at) part = __builtin_amdgcn_ds_bpermute(from * 4, part);
  return __builtin_bit_cast(Word, parts);
}
template <class Word> HIPLS_TENSOR Word pull_in_warp(Word word, unsigned from) {
  return pull(word, (__lane_id() & 32) + from);
}

// Lanes read what other lanes wrote, so the compiler must keep the order. It costs no instruction.
HIPLS_TENSOR void order_lanes() {
  __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "wavefront");
  __builtin_amdgcn_wave_barrier();
}
} // namespace hipls_tensor
#endif
