// Warps take roles, and each role has its own __syncthreads. A wavefront of 64 runs one role after the other.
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
__global__ void relay(int *out) {
  __shared__ int box[64];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  box[threadIdx.x] = 0;
  __syncthreads();
  if (warp == 0) {
    box[lane] = hipls_shfl_sync(0xffffffff, lane + 100, 3);
    __syncthreads();
    out[lane] = box[32 + lane];
  } else {
    box[32 + lane] = 7;
    __syncthreads();
    out[32 + lane] = box[lane] * 2;
  }
}
int main() {
  int got[64] = {}, *d = onDevice(got, 64);
  relay<<<1, 64>>>(d);
  hipMemcpy(got, d, sizeof got, hipMemcpyDeviceToHost);
  printf("%d %d\n", got[0], got[32]);
  return !(got[0] == 7 && got[32] == 206);
}
