// The project's own warpSize and cudaFree: inherited from afar, and declared in less usual ways.
#include "shapes.cuh"
#include <stdio.h>
typedef Pool Base;
struct Middle : public Base {};
struct Cache final : Middle { void drop(); };
#define RELEASE(block) cudaFree(block)
void Cache::drop() { (void)RELEASE(nullptr); (void)cudaMalloc(1); }

struct Rows : virtual Shape { __device__ static int size() { return warpSize; } };
struct Fixed : Tile<5> { __device__ static int size() { return warpSize; } };
template <int N> struct Named : Tile<N> { using Tile<N>::warpSize; __device__ static int size() { return warpSize; } };
template <int N> struct Unseen : Tile<N> { __device__ static int size() { return warpSize; } };
template <int warpSize> struct Given { __device__ static int size() { return warpSize; } };
struct Two { int a, b; };
__device__ int sizes[10];
__global__ void measure() {
  sizes[0] = Rows::size();
  sizes[1] = Fixed::size();
  sizes[2] = Named<6>::size();
  sizes[3] = Unseen<7>::size();
  sizes[4] = Given<3>::size();
  { const int warpSize(8); sizes[5] = ROW_OF(64); }
  { enum { warpSize = 9 }; sizes[6] = warpSize; }
  { auto [warpSize, other] = Two{10, 0}; sizes[7] = warpSize + other; }
  sizes[8] = [warpSize = 11] { return warpSize; }();
  sizes[9] = warpSize + __shfl_sync(1, 0, 0);
}
int main() {
  Cache cache;
  cache.drop();
  int got[10], sum = 0;
  measure<<<1, 1>>>();
  cudaMemcpyFromSymbol(got, sizes, sizeof got);
  for (int size : got) printf("%d ", size), sum += size;
  printf("%d\n", cache.calls);
  return !(sum == 120 && cache.calls == 3);
}
