#pragma once
#include "lanes.h"
__device__ inline void addWarp(int *lock, volatile int *total, int value) {
  value = fold(0xffffffff, value);
  if (place() != 0) return;
  while (atomicCAS(lock, 0, 1) != 0) {}
  *total = *total * 2 + value / warpSize;
  __threadfence();
  atomicExch(lock, 0);
}
