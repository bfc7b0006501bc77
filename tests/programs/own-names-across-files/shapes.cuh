#pragma once
#define ROW_OF(i) ((i) / warpSize)
struct Shape { enum { warpSize = 4 }; };
struct Pool {
  int calls = 0;
  cudaError_t cudaFree(void *) { calls++; return cudaSuccess; }
  cudaError_t cudaMalloc(int count) { calls++; return count ? cudaMalloc(count - 1) : cudaSuccess; }
};
template <int Size> struct Tile { static constexpr int warpSize = Size; };
