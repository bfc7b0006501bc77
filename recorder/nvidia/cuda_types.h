/*
 * What the recorder uses of cuda.h and cupti.h, so that it builds without them. A struct ends with
 * the last member that is used. tests/record compares all of it with the real headers.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef unsigned CUresult, CUptiResult, CUmemorytype, CUpti_CallbackDomain, CUpti_CallbackId,
    CUpti_ApiCallbackSite;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUfunc_st *CUfunction;
typedef struct CUkern_st *CUkernel;
typedef struct CUlib_st *CUlibrary;
typedef struct CUmod_st *CUmodule;
typedef struct CUstream_st *CUstream;
typedef struct CUpti_Subscriber_st *CUpti_SubscriberHandle;
typedef void (*CUpti_CallbackFunc)(void *, CUpti_CallbackDomain, CUpti_CallbackId, const void *);

enum {
  CUDA_SUCCESS = 0,
  CUDA_ERROR_INVALID_VALUE = 1,
  CU_MEMHOSTALLOC_DEVICEMAP = 2,
  CU_MEMORYTYPE_HOST = 1,
  CU_MEMORYTYPE_ARRAY = 3,
  CUPTI_SUCCESS = 0,
  CUPTI_API_ENTER = 0,
  CUPTI_CB_DOMAIN_DRIVER_API = 1,
  CUPTI_CB_DOMAIN_RESOURCE = 3,
  CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING = 2,
  CUPTI_CBID_RESOURCE_MODULE_LOADED = 6,
  CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING = 7,
};

// clang-format off
typedef struct {
  CUpti_ApiCallbackSite callbackSite; const char *functionName; const void *functionParams;
  void *functionReturnValue; const char *symbolName;
} CUpti_CallbackData;
typedef struct { CUcontext context; void *resourceHandle, *resourceDescriptor; } CUpti_ResourceData;
typedef struct {
  uint32_t moduleId; size_t cubinSize; const char *pCubin;
} CUpti_ModuleResourceData;
typedef struct {
  unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
  CUstream hStream;
} CUlaunchConfig;
typedef struct {
  size_t srcXInBytes, srcY; CUmemorytype srcMemoryType; const void *srcHost;
  CUdeviceptr srcDevice; void *srcArray; size_t srcPitch; size_t dstXInBytes, dstY;
  CUmemorytype dstMemoryType; const void *dstHost; CUdeviceptr dstDevice; void *dstArray;
  size_t dstPitch; size_t WidthInBytes, Height;
} CUDA_MEMCPY2D;
typedef struct {
  size_t srcXInBytes, srcY, srcZ, srcLOD; CUmemorytype srcMemoryType; const void *srcHost;
  CUdeviceptr srcDevice; void *srcArray, *reserved0; size_t srcPitch, srcHeight;
  size_t dstXInBytes, dstY, dstZ, dstLOD; CUmemorytype dstMemoryType; const void *dstHost;
  CUdeviceptr dstDevice; void *dstArray, *reserved1; size_t dstPitch, dstHeight;
  size_t WidthInBytes, Height, Depth;
} CUDA_MEMCPY3D;

typedef struct {
  CUfunction f;
  unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
  CUstream hStream; void **kernelParams, **extra;
} cuLaunchKernel_params;
typedef struct {
  CUfunction f;
  unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
  CUstream hStream; void **kernelParams;
} cuLaunchCooperativeKernel_params;
typedef struct {
  const CUlaunchConfig *config; CUfunction f; void **kernelParams, **extra;
} cuLaunchKernelEx_params;
typedef struct { void *hGraph; CUstream hStream; } cuGraphLaunch_params;
typedef struct { CUdeviceptr *dptr; size_t bytesize; } cuMemAlloc_v2_params;
typedef struct { CUdeviceptr *dptr; size_t bytesize; } cuMemAllocAsync_params;
typedef struct { CUdeviceptr *dptr; size_t bytesize; } cuMemAllocFromPoolAsync_params;
typedef struct { CUdeviceptr *dptr; size_t bytesize; } cuMemAllocManaged_params;
typedef struct {
  CUdeviceptr *dptr; size_t *pPitch, WidthInBytes, Height;
} cuMemAllocPitch_v2_params;
typedef struct { void **pp; size_t bytesize; } cuMemHostAlloc_params;
typedef struct { void **pp; size_t bytesize; } cuMemAllocHost_v2_params;
typedef struct { void *p; size_t bytesize; } cuMemHostRegister_v2_params;
typedef struct { CUdeviceptr ptr; size_t size; } cuMemSetAccess_params;
typedef struct { CUdeviceptr ptr; size_t size; } cuMemUnmap_params;
typedef struct { CUdeviceptr dptr; } cuMemFree_v2_params;
typedef struct { CUdeviceptr dptr; } cuMemFreeAsync_params;
typedef struct { void *p; } cuMemFreeHost_params;
typedef struct { void *p; } cuMemHostUnregister_params;
typedef struct {
  CUdeviceptr *dptr; size_t *bytes; CUmodule hmod; const char *name;
} cuModuleGetGlobal_v2_params;
typedef struct {
  CUdeviceptr *dptr; size_t *bytes; CUlibrary library; const char *name;
} cuLibraryGetGlobal_params;
typedef struct {
  CUdeviceptr *dptr; size_t *bytes; CUlibrary library; const char *name;
} cuLibraryGetManaged_params;
typedef struct { CUstream hStream; } cuStreamBeginCapture_v2_params;
typedef struct { CUstream hStream; } cuStreamBeginCaptureToGraph_params;
typedef struct { CUstream hStream; } cuStreamEndCapture_params;
typedef struct { CUdeviceptr dst, src; size_t ByteCount; } cuMemcpy_params;
typedef struct { CUdeviceptr dst, src; size_t ByteCount; CUstream hStream; } cuMemcpyAsync_params;
typedef struct {
  CUdeviceptr dstDevice; const void *srcHost; size_t ByteCount;
} cuMemcpyHtoD_v2_params;
typedef struct {
  CUdeviceptr dstDevice; const void *srcHost; size_t ByteCount; CUstream hStream;
} cuMemcpyHtoDAsync_v2_params;
typedef struct { void *dstHost; CUdeviceptr srcDevice; size_t ByteCount; } cuMemcpyDtoH_v2_params;
typedef struct {
  void *dstHost; CUdeviceptr srcDevice; size_t ByteCount; CUstream hStream;
} cuMemcpyDtoHAsync_v2_params;
typedef struct { CUdeviceptr dstDevice, srcDevice; size_t ByteCount; } cuMemcpyDtoD_v2_params;
typedef struct {
  CUdeviceptr dstDevice, srcDevice; size_t ByteCount; CUstream hStream;
} cuMemcpyDtoDAsync_v2_params;
typedef struct {
  CUdeviceptr dstDevice; CUcontext dstContext; CUdeviceptr srcDevice; CUcontext srcContext;
  size_t ByteCount;
} cuMemcpyPeer_params;
typedef struct {
  CUdeviceptr dstDevice; CUcontext dstContext; CUdeviceptr srcDevice; CUcontext srcContext;
  size_t ByteCount; CUstream hStream;
} cuMemcpyPeerAsync_params;
typedef struct { const CUDA_MEMCPY2D *pCopy; } cuMemcpy2D_v2_params;
typedef struct { const CUDA_MEMCPY2D *pCopy; CUstream hStream; } cuMemcpy2DAsync_v2_params;
typedef struct { const CUDA_MEMCPY3D *pCopy; } cuMemcpy3D_v2_params;
typedef struct { const CUDA_MEMCPY3D *pCopy; CUstream hStream; } cuMemcpy3DAsync_v2_params;
typedef struct { const CUDA_MEMCPY2D *pCopy; } cuMemcpy2DUnaligned_v2_params;
typedef struct { CUdeviceptr dstDevice; unsigned char uc; size_t N; } cuMemsetD8_v2_params;
typedef struct {
  CUdeviceptr dstDevice; unsigned char uc; size_t N; CUstream hStream;
} cuMemsetD8Async_params;
typedef struct { CUdeviceptr dstDevice; unsigned short us; size_t N; } cuMemsetD16_v2_params;
typedef struct {
  CUdeviceptr dstDevice; unsigned short us; size_t N; CUstream hStream;
} cuMemsetD16Async_params;
typedef struct { CUdeviceptr dstDevice; unsigned ui; size_t N; } cuMemsetD32_v2_params;
typedef struct {
  CUdeviceptr dstDevice; unsigned ui; size_t N; CUstream hStream;
} cuMemsetD32Async_params;
typedef struct {
  CUdeviceptr dstDevice; size_t dstPitch; unsigned char uc; size_t Width, Height;
} cuMemsetD2D8_v2_params;
typedef struct {
  CUdeviceptr dstDevice; size_t dstPitch; unsigned char uc; size_t Width, Height;
  CUstream hStream;
} cuMemsetD2D8Async_params;
// clang-format on
