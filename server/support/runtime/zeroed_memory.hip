// Allocations that are zero before any stream can use them.
#include <hip/hip_runtime_api.h>
static inline hipError_t hipls_zero_allocation(hipError_t status, void **pointer, size_t bytes) {
  if (status != hipSuccess || bytes == 0) return status;
  status = hipMemset(*pointer, 0, bytes);
  return status == hipSuccess ? hipStreamSynchronize(0) : status;
}
// `pointer` is the address of a pointer of any type.
static inline hipError_t hipls_malloc_zeroed(void *pointer, size_t bytes) {
  return hipls_zero_allocation(hipMalloc((void **)pointer, bytes), (void **)pointer, bytes);
}
static inline hipError_t hipls_malloc_managed_zeroed(void *pointer, size_t bytes) {
  return hipls_zero_allocation(hipMallocManaged((void **)pointer, bytes, hipMemAttachGlobal), (void **)pointer, bytes);
}
