// about: a struct is copied through an int pointer; nvcc keeps the order of those accesses, and Clang's alias analysis does not
// warns: reinterpret_cast<int *>(&got)[w] =
// quiet: reinterpret_cast<char *>(&copy)[b] =

#include <cuda_runtime.h>

struct Range { double low, high; };

__global__ void pass(Range *ranges, const int *words) {
  Range &got = ranges[threadIdx.x];
  got.low = 0;
  for (int w = 0; w < 4; w++) reinterpret_cast<int *>(&got)[w] = words[w];
  got.high -= got.low;
}

__global__ void careful(Range *ranges, const char *bytes) {
  Range &copy = ranges[threadIdx.x];
  for (int b = 0; b < 16; b++) reinterpret_cast<char *>(&copy)[b] = bytes[b];
}
