#include <cuda_runtime_api.h>

void quiet(void *block, int *version) {
  // hipls-ignore: cuda-api
  cudaFree(block);

  cudaDriverGetVersion(version); /* hipls-ignore: api-behaviour, cuda-api -- it is only printed */

  // hipls-ignore
  cudaDeviceReset();

  // hipls-ignore: wave-size
  cudaDeviceSynchronize();
  cudaProfilerStart();
}
