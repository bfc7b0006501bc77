#pragma once
#include <cstdio>
#include <cuda_runtime.h>

inline void check(cudaError_t status) {
  if (status != cudaSuccess) std::puts(cudaGetErrorString(status));
}
