#pragma once
#include "platform.h"
__device__ inline int place() { return threadIdx.x % warpSize; }
template <class T> __device__ T fold(unsigned mask, T value) {
  for (int step = warpSize / 2; step; step /= 2) value += __shfl_down_sync(mask, value, step);
  return value;
}
