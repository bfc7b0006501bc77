#include "warp/warp_lane.hip"
#include "warp/warp_shuffle.hip"
#include "warp/warp_vote.hip"
// CUB's helpers for warps of 32 lanes. hipCUB's span the wavefront, and ignore bounds and masks.
#if defined(__HIP__) || defined(__CUDACC__)
__device__ inline unsigned hipls_warp_id() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / 32;
}
template <int Width, int = 0> __device__ inline unsigned hipls_warp_mask(unsigned group) {
  return 0xffffffffu >> (32 - Width) << (Width < 32 && !(Width & (Width - 1)) ? group * Width : 0);
}
__device__ inline int hipls_warp_any(int yes, unsigned mask) { return hipls_any_sync(mask, yes); }
__device__ inline int hipls_warp_all(int yes, unsigned mask) { return hipls_all_sync(mask, yes); }
__device__ inline int hipls_warp_ballot(int yes, unsigned mask) { return hipls_ballot_sync(mask, yes); }
#endif
#if defined(__HIP__)
// A lane keeps its own value if the other lies beyond the bound, which counts from its group's start.
template <int Width, class T> __device__ inline T hipls_shuffle_up(T value, int by, int first, unsigned mask) {
  int self = hipls_lane_id(), from = self - (by & 31), bound = (self & (32 - Width)) | (first & 31 & ~(32 - Width));
  return (T)hipls_shfl_sync(mask, value, from >= bound ? from : self);
}
template <int Width, class T> __device__ inline T hipls_shuffle_down(T value, int by, int last, unsigned mask) {
  int self = hipls_lane_id(), from = self + (by & 31), bound = (self & (32 - Width)) | (last & 31 & ~(32 - Width));
  return (T)hipls_shfl_sync(mask, value, from <= bound ? from : self);
}
#elif defined(__CUDACC__)
#define hipls_shuffle_up ::cub::ShuffleUp
#define hipls_shuffle_down ::cub::ShuffleDown
#endif
