// Each warp sums its lanes, and the two sums stay apart in a wavefront of 64.
#include <stdio.h>
__device__ int sums[2];
__global__ void total() {
  int value = threadIdx.x;
  for (int step = 16; step; step /= 2) value += __shfl_down_sync(0xffffffff, value, step);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;
}
int main() {
  int got[2];
  total<<<1, 64>>>();
  cudaMemcpyFromSymbol(got, sums, sizeof got);
  printf("%d %d\n", got[0], got[1]);
  return !(got[0] == 496 && got[1] == 1520);
}
