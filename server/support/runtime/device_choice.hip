// Two calls that only fail in HIP, made from those that work.
#include <hip/hip_runtime_api.h>
static inline hipError_t hipls_set_valid_devices(const int *devices, int count) {
  if (count < 0 || (count > 0 && !devices)) return hipErrorInvalidValue;
  return count ? hipSetDevice(devices[0]) : hipSuccess;
}
static inline hipError_t hipls_set_primary_flags(int device, unsigned flags) {
  int current;
  hipError_t status = hipGetDevice(&current), back;
  if (status == hipSuccess) status = hipSetDevice(device);
  if (status != hipSuccess) return status;
  status = hipSetDeviceFlags(flags);
  back = hipSetDevice(current);
  return status == hipSuccess ? back : status;
}
