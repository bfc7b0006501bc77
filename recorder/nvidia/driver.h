/* NVIDIA's driver and CUPTI, which are loaded when the program starts to use the GPU. */
#pragma once

#include "recorder/core/gpu.h"
#include "recorder/nvidia/cuda_types.h"

// clang-format off
#define DRIVER_FUNCTIONS(X)                                                                        \
  X(cuCtxGetCurrent, CUcontext *)                                                                  \
  X(cuCtxSynchronize, void)                                                                        \
  X(cuFuncGetModule, CUmodule *, CUfunction)                                                       \
  X(cuFuncGetParamInfo, CUfunction, size_t, size_t *, size_t *)                                    \
  X(cuGetErrorName, CUresult, const char **)                                                       \
  X(cuKernelGetFunction, CUfunction *, CUkernel)                                                   \
  X(cuLaunchKernel, CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,        \
    unsigned, CUstream, void **, void **)                                                          \
  X(cuLibraryGetGlobal, CUdeviceptr *, size_t *, CUlibrary, const char *)                          \
  X(cuLibraryGetManaged, CUdeviceptr *, size_t *, CUlibrary, const char *)                         \
  X(cuMemHostAlloc, void **, size_t, unsigned)                                                     \
  X(cuMemcpyDtoH_v2, void *, CUdeviceptr, size_t)                                                  \
  X(cuMemcpyHtoD_v2, CUdeviceptr, const void *, size_t)                                            \
  X(cuModuleGetFunction, CUfunction *, CUmodule, const char *)                                     \
  X(cuModuleGetGlobal_v2, CUdeviceptr *, size_t *, CUmodule, const char *)                         \
  X(cuModuleLoadData, CUmodule *, const void *)

#define CUPTI_FUNCTIONS(X)                                                                         \
  X(cuptiEnableCallback, uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain, CUpti_CallbackId) \
  X(cuptiGetCallbackName, CUpti_CallbackDomain, uint32_t, const char **)                           \
  X(cuptiGetResultString, CUptiResult, const char **)                                              \
  X(cuptiSubscribe, CUpti_SubscriberHandle *, CUpti_CallbackFunc, void *)
// clang-format on

#define AS_MEMBER(name, ...) unsigned (*name)(__VA_ARGS__); // NOLINT(bugprone-macro-parentheses)
typedef struct {
  DRIVER_FUNCTIONS(AS_MEMBER)
  CUPTI_FUNCTIONS(AS_MEMBER)
} Driver;

extern Driver driver;
extern const GpuRuntime NVIDIA_GPU;

/* Fills `driver`. False, after saying why, if it cannot. */
bool driver_load(void);

/* NULL for success. */
const char *driver_error_name(CUresult result);

/* After a context is destroyed, as a new one may get its address. */
void driver_forget_context(CUcontext context);

/* The text of jobs_kernel.ptx. */
extern const char JOBS_KERNEL[];
