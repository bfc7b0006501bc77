#include "warp/warp_shuffle.hip"
// PTX's shfl in warps of 32 lanes. `bounds` holds the group's bits above the last lane to read.
#if defined(__HIP__)
enum hipls_shuffle_mode { hipls_lane_idx, hipls_lane_up, hipls_lane_down, hipls_lane_bfly };

// -1 when the lane is out of bounds.
__device__ inline int hipls_source_lane(hipls_shuffle_mode mode, unsigned lane, unsigned bounds) {
  const int self = __lane_id() & 31, step = lane & 31, group = bounds >> 8 & 31;
  const int last = (self & group) | (bounds & 31 & ~group);
  if (mode == hipls_lane_up) return self - step >= last ? self - step : -1;
  const int from = mode == hipls_lane_down   ? self + step
                   : mode == hipls_lane_bfly ? self ^ step
                                             : (self & group) | (step & ~group);
  return from <= last ? from : -1;
}
__device__ inline unsigned hipls_shuffle_from(unsigned mask, unsigned value, int from) {
  return hipls_shfl_sync(mask, value, from < 0 ? __lane_id() & 31 : from);
}
#endif
