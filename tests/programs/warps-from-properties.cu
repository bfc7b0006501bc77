// The host counts the warps of a block from a stored property.
#include <cstdio>
struct Device {
  cudaDeviceProp properties;
  int warps_in(int threads) const { return threads / properties.warpSize; }
};
__global__ void mark(int *flags) {
  if ((threadIdx.x & 0x1f) == 0) flags[threadIdx.x >> 5] = 1;
}

int main() {
  Device device;
  cudaGetDeviceProperties(&device.properties, 0);
  int *flags, sum = 0;
  cudaMallocManaged(&flags, 8 * sizeof *flags);
  mark<<<1, 256>>>(flags);
  cudaDeviceSynchronize();
  for (int i = 0; i < device.warps_in(256); i++) sum += flags[i];
  printf("%d\n", sum);
}
