/*
 * The types that the recorder uses of hip_runtime_api.h, so that it builds without ROCm.
 * tests/record compares them with the real headers, and compiles the hooks against those.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef unsigned hipError_t, hipMemcpyKind, hipMemoryType, hipStreamCaptureMode, hipJitOption;
typedef void *hipDeviceptr_t;
typedef struct hipArray *hipArray_t;
typedef struct hipGraphExec *hipGraphExec_t;
typedef struct hipGraphNode *hipGraphNode_t;
typedef struct ihipEvent_t *hipEvent_t;
typedef struct ihipGraph *hipGraph_t;
typedef struct ihipMemPoolHandle_t *hipMemPool_t;
typedef struct ihipModuleSymbol_t *hipFunction_t;
typedef struct ihipModule_t *hipModule_t;
typedef struct ihipStream_t *hipStream_t;
typedef struct hipGraphEdgeData hipGraphEdgeData;
typedef struct hipMemAccessDesc hipMemAccessDesc;

enum {
  hipSuccess = 0,
  hipErrorNotSupported = 801,
  hipMemcpyDefault = 4,
  hipMemoryTypeHost = 1,
  hipMemoryTypeArray = 10,
};

// clang-format off
typedef struct { uint32_t x, y, z; } dim3;
typedef struct { size_t x, y, z; } hipPos;
typedef struct { size_t width, height, depth; } hipExtent;
typedef struct { void *ptr; size_t pitch, xsize, ysize; } hipPitchedPtr;
typedef struct {
  hipArray_t srcArray; hipPos srcPos; hipPitchedPtr srcPtr;
  hipArray_t dstArray; hipPos dstPos; hipPitchedPtr dstPtr;
  hipExtent extent;
} hipMemcpy3DParms;
typedef struct {
  size_t srcXInBytes, srcY; hipMemoryType srcMemoryType; const void *srcHost;
  hipDeviceptr_t srcDevice; hipArray_t srcArray; size_t srcPitch;
  size_t dstXInBytes, dstY; hipMemoryType dstMemoryType; void *dstHost;
  hipDeviceptr_t dstDevice; hipArray_t dstArray; size_t dstPitch;
  size_t WidthInBytes, Height;
} hip_Memcpy2D;
typedef struct {
  dim3 gridDim, blockDim; size_t dynamicSmemBytes; hipStream_t stream;
} hipLaunchConfig_t;
typedef struct {
  unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
  hipStream_t hStream;
} HIP_LAUNCH_CONFIG;
// clang-format on
