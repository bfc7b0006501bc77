// HIP's profiler controls always fail on AMD. CUDA's succeed, and with no profiler they do nothing.
#include <hip/hip_runtime_api.h>
#ifdef __HIP_PLATFORM_AMD__
static inline hipError_t hipls_profiler_start(void) { return hipSuccess; }
static inline hipError_t hipls_profiler_stop(void) { return hipSuccess; }
#else
#define hipls_profiler_start hipProfilerStart
#define hipls_profiler_stop hipProfilerStop
#endif
