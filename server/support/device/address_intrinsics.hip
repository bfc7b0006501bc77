#include "device/shared_address.hip"
// CUDA's conversions between address spaces. Only shared memory has offsets of its own on AMD.
#if defined(__HIP__)
__device__ inline size_t hipls_cvta_generic_to_shared(const void *pointer) { return (unsigned)(size_t)pointer; }
__device__ inline void *hipls_cvta_shared_to_generic(size_t offset) { return hipls_shared_pointer(offset); }
__device__ inline size_t hipls_cvta_generic_to_global(const void *pointer) { return (size_t)pointer; }
__device__ inline void *hipls_cvta_global_to_generic(size_t address) { return (void *)address; }
#elif defined(__CUDACC__)
#define hipls_cvta_generic_to_shared __cvta_generic_to_shared
#define hipls_cvta_shared_to_generic __cvta_shared_to_generic
#define hipls_cvta_generic_to_global __cvta_generic_to_global
#define hipls_cvta_global_to_generic __cvta_global_to_generic
#endif
