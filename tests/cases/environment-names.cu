// about: a program sets CUDA's environment variables for itself, and ROCm reads other names
// warns: setenv("CUDA_LAUNCH_BLOCKING"
// quiet: getenv("CUDA_DEMO_DATA")

#include <cstdlib>
#include <cuda_runtime.h>

const char *start(bool debug) {
  if (debug) setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
  cudaFree(nullptr);
  return getenv("CUDA_DEMO_DATA");
}
