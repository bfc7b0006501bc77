// CUDA's shuffles in warps of 32 lanes. A wavefront runs in lockstep, so the mask has no work to do.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <class T, bool = (sizeof(T) < 4 && !__is_class(T))> struct hipls_shuffled { typedef T type; };
template <class T> struct hipls_shuffled<T, true> { typedef int type; };

// Lanes that `width` puts in one group agree in these bits.
__device__ inline int hipls_group_bits(int width) { return (32 - width) & 31; }

// A lane reads from its own group or an earlier one; else it keeps its value.
template <class T> __device__ inline typename hipls_shuffled<T>::type hipls_read_lane(T value, int from, int width) {
  int self = __lane_id() & 31, words[(sizeof(T) + 3) / 4] = {};
  if (from > (self | (31 & ~hipls_group_bits(width)))) from = self;
  __builtin_memcpy(words, (const void *)&value, sizeof(T));
  for (int &word : words) word = __shfl(word, from, 32);
  __builtin_memcpy((void *)&value, words, sizeof(T));
  return value;
}
template <class T> __device__ inline typename hipls_shuffled<T>::type
hipls_shfl_sync(unsigned, T value, int lane, int width = 32) {
  int group = hipls_group_bits(width);
  return hipls_read_lane(value, (__lane_id() & group) | (lane & 31 & ~group), 32);
}
template <class T> __device__ inline typename hipls_shuffled<T>::type
hipls_shfl_up_sync(unsigned, T value, unsigned delta, int width = 32) {
  int self = __lane_id() & 31, from = self - (int)(delta & 31);
  return hipls_read_lane(value, from < (self & hipls_group_bits(width)) ? self : from, 32);
}
template <class T> __device__ inline typename hipls_shuffled<T>::type
hipls_shfl_down_sync(unsigned, T value, unsigned delta, int width = 32) {
  return hipls_read_lane(value, (__lane_id() & 31) + (delta & 31), width);
}
template <class T> __device__ inline typename hipls_shuffled<T>::type
hipls_shfl_xor_sync(unsigned, T value, int bits, int width = 32) {
  return hipls_read_lane(value, (__lane_id() ^ bits) & 31, width);
}
#elif defined(__CUDACC__)
#define hipls_shfl_sync __shfl_sync
#define hipls_shfl_up_sync __shfl_up_sync
#define hipls_shfl_down_sync __shfl_down_sync
#define hipls_shfl_xor_sync __shfl_xor_sync
#endif
