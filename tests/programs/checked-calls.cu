// Calls that succeed under CUDA, and whose HIP twins only fail.
#include <cuda_profiler_api.h>
#include <stdio.h>
int main() {
  size_t bytes = 0;
  int failed = (cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 2 << 20) != cudaSuccess) +
               (cudaDeviceGetLimit(&bytes, cudaLimitPrintfFifoSize) != cudaSuccess) +
               (cudaProfilerStart() != cudaSuccess) + (cudaProfilerStop() != cudaSuccess) +
               (cudaGetLastError() != cudaSuccess);
  printf("%d %zu\n", failed, bytes);
  return failed;
}
