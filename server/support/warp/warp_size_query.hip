// Asks as CUDA code does for the warp size, and gets that of the warps which the kernels keep.
#include <hip/hip_runtime_api.h>
static inline hipError_t hipls_get_warp_size(int *size, int device) {
  hipError_t error = hipDeviceGetAttribute(size, hipDeviceAttributeWarpSize, device);
  if (error == hipSuccess) *size = 32;
  return error;
}
