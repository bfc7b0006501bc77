// The device number of a location, for the calls that take no location before ROCm 7.1.
#include <hip/hip_runtime_api.h>
static inline int hipls_location_device(hipMemLocation location) {
  return location.type == hipMemLocationTypeDevice ? location.id : hipCpuDeviceId;
}
