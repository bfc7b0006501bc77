// AMD's printf has no buffer to fill, and HIP refuses a limit for it. Each file keeps what it set.
#include <hip/hip_runtime_api.h>
#ifdef __HIP_PLATFORM_AMD__
static inline size_t *hipls_printf_limit(void) {
  static size_t bytes = 1 << 20;
  return &bytes;
}
static inline hipError_t hipls_set_printf_limit(size_t bytes) {
  *hipls_printf_limit() = bytes;
  return hipSuccess;
}
static inline hipError_t hipls_get_printf_limit(size_t *bytes) {
  if (!bytes) return hipErrorInvalidValue;
  *bytes = *hipls_printf_limit();
  return hipSuccess;
}
#else
#define hipls_set_printf_limit(...) hipDeviceSetLimit(hipLimitPrintfFifoSize, __VA_ARGS__)
#define hipls_get_printf_limit(...) hipDeviceGetLimit(__VA_ARGS__, hipLimitPrintfFifoSize)
#endif
