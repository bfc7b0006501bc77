#include "platform.h"
int threadsFor(int warps) {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  return warps * properties.warpSize;
}
