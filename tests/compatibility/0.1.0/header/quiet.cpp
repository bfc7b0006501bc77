#include "include/hipls_compat.h"
#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#else
#include <cuda_runtime_api.h>
#endif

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
