// The host asks for the warp size, in both ways, but the kernel counts 32 lanes.
#include <buffer.h>

__global__ void count_odd(const int *in, int *counts) {
  int odd = __popc(__ballot_sync(0xffffffff, in[threadIdx.x] & 1));
  if (threadIdx.x % 32 == 0) counts[threadIdx.x / 32] = odd;
}

int main() {
  cudaDeviceProp properties;
  int lanes = 0;
  if (cudaGetDeviceProperties(&properties, 0) != cudaSuccess ||
      cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0) != cudaSuccess)
    return 1;
  Buffer<int> in(256, 100), first(8), second(8);
  count_odd<<<1, 3 * properties.warpSize>>>(in, first);
  count_odd<<<1, 2 * lanes>>>(in, second);
  first.print();
  second.print();
}
