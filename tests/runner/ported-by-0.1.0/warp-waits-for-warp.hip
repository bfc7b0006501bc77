// Each warp waits for the running total of the warp before it. Two such warps share a wavefront.
#include <hip/hip_runtime.h>
#include <stdio.h>

#ifndef HIPLS_SUPPORT_WARP_SHUFFLE
#define HIPLS_SUPPORT_WARP_SHUFFLE
// CUDA's shuffles in warps of 32 lanes. A wavefront runs in lockstep, so the mask has no work to do.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <class T, bool = (sizeof(T) < 4 && !__is_class(T))> struct hipls_shuffled { typedef T type; };
template <class T> struct hipls_shuffled<T, true> { typedef int type; };

// The last lane, and the bits in which the lanes of one group agree. Only HIP asks for a width of 64.
__device__ inline int hipls_last_lane(int width) { return width > 32 ? 63 : 31; }
__device__ inline int hipls_group_bits(int width) { return -width & hipls_last_lane(width); }

// A lane reads from its own group or an earlier one; else it keeps its value.
template <class T> __device__ inline typename hipls_shuffled<T>::type hipls_read_lane(T value, int from, int width) {
  int last = hipls_last_lane(width), self = __lane_id() & last, words[(sizeof(T) + 3) / 4] = {};
  if (from > (self | (last & ~hipls_group_bits(width)))) from = self;
  __builtin_memcpy(words, (const void *)&value, sizeof(T));
  for (int &word : words) word = __shfl(word, from, last + 1);
  __builtin_memcpy((void *)&value, words, sizeof(T));
  return value;
}
template <class T> __device__ inline typename hipls_shuffled<T>::type
hipls_shfl_sync(unsigned, T value, int lane, int width = 32) {
  int group = hipls_group_bits(width);
  return hipls_read_lane(value, (__lane_id() & group) | (lane & hipls_last_lane(width) & ~group), width);
}
template <class T> __device__ inline typename hipls_shuffled<T>::type
hipls_shfl_up_sync(unsigned, T value, unsigned delta, int width = 32) {
  int last = hipls_last_lane(width), self = __lane_id() & last, from = self - (int)(delta & last);
  return hipls_read_lane(value, from < (self & hipls_group_bits(width)) ? self : from, width);
}
template <class T> __device__ inline typename hipls_shuffled<T>::type
hipls_shfl_down_sync(unsigned, T value, unsigned delta, int width = 32) {
  int last = hipls_last_lane(width);
  return hipls_read_lane(value, (__lane_id() & last) + (delta & last), width);
}
template <class T> __device__ inline typename hipls_shuffled<T>::type
hipls_shfl_xor_sync(unsigned, T value, int bits, int width = 32) {
  return hipls_read_lane(value, (__lane_id() ^ bits) & hipls_last_lane(width), width);
}
#elif defined(__CUDACC__)
#define hipls_shfl_sync __shfl_sync
#define hipls_shfl_up_sync __shfl_up_sync
#define hipls_shfl_down_sync __shfl_down_sync
#define hipls_shfl_xor_sync __shfl_xor_sync
#endif
#endif

template <class T> T *onDevice(const T *from, int n) { T *to; hipMalloc(&to, n * sizeof(T)); hipMemcpy(to, from, n * sizeof(T), hipMemcpyHostToDevice); return to; }
__global__ void chain(int *out) {
  __shared__ volatile int ready[4], carry[4];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32, sum = 1;
  if (lane == 0) ready[warp] = 0;
  __syncthreads();
  for (int step = 16; step; step /= 2) sum += hipls_shfl_xor_sync(0xffffffff, sum, step);
  if (warp > 0) {
    while (!ready[warp - 1]) {}
    sum += carry[warp - 1];
  }
  if (lane == 0) { carry[warp] = sum; __threadfence(); ready[warp] = 1; out[warp] = sum; }
}
int main() {
  int sums[4] = {}, *d = onDevice(sums, 4);
  chain<<<1, 128>>>(d);
  hipMemcpy(sums, d, sizeof sums, hipMemcpyDeviceToHost);
  printf("%d\n", sums[3]);
  return sums[3] != 128;
}
