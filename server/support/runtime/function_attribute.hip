// cuFuncSetAttribute. On AMD a kernel may use all of a block's shared memory without asking, and
// the cache is not carved out of it.
#include <hip/hip_runtime_api.h>
static inline hipError_t hipls_func_set_attribute(hipFunction_t function, hipFunction_attribute attribute, int value) {
  int device = 0, most = 0;
  hipError_t status;
  if (!function) return hipErrorInvalidHandle;
  if (attribute == HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) return hipSuccess;
  if (attribute != HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) return hipErrorInvalidValue;
  status = hipGetDevice(&device);
  if (status == hipSuccess) status = hipDeviceGetAttribute(&most, hipDeviceAttributeMaxSharedMemoryPerBlock, device);
  return status == hipSuccess && value > most ? hipErrorInvalidValue : status;
}
