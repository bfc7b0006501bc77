/*
 * The driver loads the library that CUDA_INJECTION64_PATH names, and CUPTI then reports each call
 * of the driver. So it does not matter how the program links CUDA's runtime.
 */
#include "recorder/nvidia/driver.h"
#include "recorder/nvidia/modules.h"

// clang-format off
#define WATCHED_CALLS(X) \
  X(cuLaunchKernel) X(cuLaunchCooperativeKernel) X(cuLaunchKernelEx) X(cuGraphLaunch) \
  X(cuMemAlloc_v2) X(cuMemAllocAsync) X(cuMemAllocFromPoolAsync) X(cuMemAllocManaged) \
  X(cuMemAllocPitch_v2) X(cuMemHostAlloc) X(cuMemAllocHost_v2) X(cuMemHostRegister_v2) \
  X(cuMemSetAccess) X(cuMemUnmap) X(cuMemFree_v2) X(cuMemFreeAsync) X(cuMemFreeHost) \
  X(cuMemHostUnregister) X(cuModuleGetGlobal_v2) X(cuLibraryGetGlobal) X(cuLibraryGetManaged) \
  X(cuStreamBeginCapture_v2) X(cuStreamBeginCaptureToGraph) X(cuStreamEndCapture) X(cuMemcpy) \
  X(cuMemcpyAsync) X(cuMemcpyHtoD_v2) X(cuMemcpyHtoDAsync_v2) X(cuMemcpyDtoH_v2) \
  X(cuMemcpyDtoHAsync_v2) X(cuMemcpyDtoD_v2) X(cuMemcpyDtoDAsync_v2) X(cuMemcpyPeer) \
  X(cuMemcpyPeerAsync) X(cuMemcpy2D_v2) X(cuMemcpy2DAsync_v2) X(cuMemcpy3D_v2) \
  X(cuMemcpy3DAsync_v2) X(cuMemcpy2DUnaligned_v2) X(cuMemsetD8_v2) X(cuMemsetD8Async) \
  X(cuMemsetD16_v2) X(cuMemsetD16Async) X(cuMemsetD32_v2) X(cuMemsetD32Async) X(cuMemsetD2D8_v2) \
  X(cuMemsetD2D8Async)
// clang-format on

#define AS_ENUMERATOR(name) CALL_##name,
typedef enum { CALL_NONE, WATCHED_CALLS(AS_ENUMERATOR) CALL_COUNT } WatchedCall;

enum { MOST_CALLBACK_IDS = 2048 };
static WatchedCall call_by_id[MOST_CALLBACK_IDS];

/* Runs the next statement, with the call's parameters as `p`, if it is this call. */
#define ON(name)                                                                                   \
  for (const name##_params *p = call == CALL_##name ? data->functionParams : NULL; p; p = NULL)

#define LAUNCH(p, shape, extra)                                                                    \
  recorder_begin_launch(                                                                           \
      &(KernelLaunch){modules_kernel((p)->f, data->symbolName),                                    \
                      {(shape)->gridDimX, (shape)->gridDimY, (shape)->gridDimZ},                   \
                      {(shape)->blockDimX, (shape)->blockDimY, (shape)->blockDimZ},                \
                      (shape)->sharedMemBytes,                                                     \
                      (shape)->hStream,                                                            \
                      (p)->kernelParams,                                                           \
                      extra})

static void copy(uint64_t to, uint64_t from, size_t bytes, CUstream stream) {
  recorder_begin_transfer(&(Transfer){to, from, bytes, 1, .stream = stream});
}

static void fill(uint64_t to, size_t pitch, size_t width, size_t height, CUstream stream) {
  recorder_begin_transfer(&(Transfer){to, 0, width, height, pitch, 0, stream, true});
}

/* Of one side of a CUDA_MEMCPY2D or CUDA_MEMCPY3D; 0 for an array. */
#define ADDRESS(p, side, row)                                                                      \
  ((p)->side##MemoryType == CU_MEMORYTYPE_ARRAY                                                    \
       ? 0                                                                                         \
       : ((p)->side##MemoryType == CU_MEMORYTYPE_HOST ? (uintptr_t)(p)->side##Host                 \
                                                      : (p)->side##Device) +                       \
             (row) * (p)->side##Pitch + (p)->side##XInBytes)

static void copy_2d(const CUDA_MEMCPY2D *p, CUstream stream) {
  if (!p) return;
  recorder_begin_transfer(&(Transfer){ADDRESS(p, dst, p->dstY), ADDRESS(p, src, p->srcY),
                                      p->WidthInBytes, p->Height, p->dstPitch, p->srcPitch,
                                      stream});
}

static void copy_3d(const CUDA_MEMCPY3D *p, CUstream stream) {
  if (!p) return;
  bool has_whole_slices = p->Height == p->dstHeight && p->Height == p->srcHeight;
  recorder_begin_transfer(
      &(Transfer){ADDRESS(p, dst, p->dstZ * p->dstHeight + p->dstY),
                  ADDRESS(p, src, p->srcZ * p->srcHeight + p->srcY), p->WidthInBytes,
                  p->Height * (has_whole_slices ? p->Depth : 1), p->dstPitch, p->srcPitch, stream});
}

static void before_call(WatchedCall call, const CUpti_CallbackData *data) {
  ON (cuLaunchKernel) LAUNCH(p, p, p->extra);
  ON (cuLaunchCooperativeKernel) LAUNCH(p, p, NULL);
  ON (cuLaunchKernelEx)
    if (p->config) LAUNCH(p, p->config, p->extra);
  ON (cuGraphLaunch) recorder_begin_graph(p->hStream);

  ON (cuMemcpy) copy(p->dst, p->src, p->ByteCount, NULL);
  ON (cuMemcpyAsync) copy(p->dst, p->src, p->ByteCount, p->hStream);
  ON (cuMemcpyHtoD_v2) copy(p->dstDevice, (uintptr_t)p->srcHost, p->ByteCount, NULL);
  ON (cuMemcpyHtoDAsync_v2) copy(p->dstDevice, (uintptr_t)p->srcHost, p->ByteCount, p->hStream);
  ON (cuMemcpyDtoH_v2) copy((uintptr_t)p->dstHost, p->srcDevice, p->ByteCount, NULL);
  ON (cuMemcpyDtoHAsync_v2) copy((uintptr_t)p->dstHost, p->srcDevice, p->ByteCount, p->hStream);
  ON (cuMemcpyDtoD_v2) copy(p->dstDevice, p->srcDevice, p->ByteCount, NULL);
  ON (cuMemcpyDtoDAsync_v2) copy(p->dstDevice, p->srcDevice, p->ByteCount, p->hStream);
  ON (cuMemcpyPeer) copy(p->dstDevice, p->srcDevice, p->ByteCount, NULL);
  ON (cuMemcpyPeerAsync) copy(p->dstDevice, p->srcDevice, p->ByteCount, p->hStream);
  ON (cuMemcpy2D_v2) copy_2d(p->pCopy, NULL);
  ON (cuMemcpy2DUnaligned_v2) copy_2d(p->pCopy, NULL);
  ON (cuMemcpy2DAsync_v2) copy_2d(p->pCopy, p->hStream);
  ON (cuMemcpy3D_v2) copy_3d(p->pCopy, NULL);
  ON (cuMemcpy3DAsync_v2) copy_3d(p->pCopy, p->hStream);

  ON (cuMemsetD8_v2) fill(p->dstDevice, 0, p->N, 1, NULL);
  ON (cuMemsetD8Async) fill(p->dstDevice, 0, p->N, 1, p->hStream);
  ON (cuMemsetD16_v2) fill(p->dstDevice, 0, p->N * 2, 1, NULL);
  ON (cuMemsetD16Async) fill(p->dstDevice, 0, p->N * 2, 1, p->hStream);
  ON (cuMemsetD32_v2) fill(p->dstDevice, 0, p->N * 4, 1, NULL);
  ON (cuMemsetD32Async) fill(p->dstDevice, 0, p->N * 4, 1, p->hStream);
  ON (cuMemsetD2D8_v2) fill(p->dstDevice, p->dstPitch, p->Width, p->Height, NULL);
  ON (cuMemsetD2D8Async) fill(p->dstDevice, p->dstPitch, p->Width, p->Height, p->hStream);
}

static void add(MemoryKind kind, uint64_t start, uint64_t size) {
  recorder_allocated((Allocation){kind, start, size});
}

/* CUDA's runtime asks for the address and the size in separate calls, so this asks for both. */
#define ADD_VARIABLE(find, owner, symbol)                                                          \
  do {                                                                                             \
    CUdeviceptr address;                                                                           \
    size_t size;                                                                                   \
    if (driver.find(&address, &size, owner, symbol) == CUDA_SUCCESS)                               \
      recorder_found_variable(symbol, address, size);                                              \
  } while (0)

static void after_success(WatchedCall call, const CUpti_CallbackData *data) {
  ON (cuMemAlloc_v2) add(MEMORY_DEVICE, *p->dptr, p->bytesize);
  ON (cuMemAllocAsync) add(MEMORY_DEVICE, *p->dptr, p->bytesize);
  ON (cuMemAllocFromPoolAsync) add(MEMORY_DEVICE, *p->dptr, p->bytesize);
  ON (cuMemAllocManaged) add(MEMORY_MANAGED, *p->dptr, p->bytesize);
  ON (cuMemAllocPitch_v2)
    recorder_allocated(
        (Allocation){MEMORY_DEVICE, *p->dptr, *p->pPitch * p->Height, p->WidthInBytes, *p->pPitch});
  ON (cuMemHostAlloc) add(MEMORY_PINNED, (uintptr_t)*p->pp, p->bytesize);
  ON (cuMemAllocHost_v2) add(MEMORY_PINNED, (uintptr_t)*p->pp, p->bytesize);
  ON (cuMemHostRegister_v2) add(MEMORY_REGISTERED, (uintptr_t)p->p, p->bytesize);
  ON (cuMemSetAccess) add(MEMORY_MAPPED, p->ptr, p->size);
  ON (cuModuleGetGlobal_v2) ADD_VARIABLE(cuModuleGetGlobal_v2, p->hmod, p->name);
  ON (cuLibraryGetGlobal) ADD_VARIABLE(cuLibraryGetGlobal, p->library, p->name);
  ON (cuLibraryGetManaged) ADD_VARIABLE(cuLibraryGetManaged, p->library, p->name);

  Allocations *all = recorder_allocations();
  ON (cuMemFree_v2) allocations_remove(all, p->dptr);
  ON (cuMemFreeAsync) allocations_remove(all, p->dptr);
  ON (cuMemFreeHost) allocations_remove(all, (uintptr_t)p->p);
  ON (cuMemHostUnregister) allocations_remove(all, (uintptr_t)p->p);
  ON (cuMemUnmap) allocations_unmap(recorder_arena(), all, p->ptr, p->size);

  ON (cuStreamBeginCapture_v2) recorder_capture_began(p->hStream);
  ON (cuStreamBeginCaptureToGraph) recorder_capture_began(p->hStream);
}

static void on_callback(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                        const void *details) {
  static _Thread_local unsigned depth; /* the recorder's own calls are reported too */
  static _Thread_local bool has_entered;
  (void)unused;
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    modules_note(id, details);
    return;
  }
  const CUpti_CallbackData *data = details;
  WatchedCall call = call_by_id[id];
  if (data->callbackSite == CUPTI_API_ENTER) {
    if (depth++ > 0 || !(has_entered = recorder_enter(&NVIDIA_GPU))) return;
    modules_catch_up();
    before_call(call, data);
    return;
  }
  if (depth == 1 && has_entered) {
    CUresult result = *(const CUresult *)data->functionReturnValue;
    if (result == CUDA_SUCCESS) after_success(call, data);
    ON (cuStreamEndCapture) recorder_capture_ended(p->hStream);
    recorder_end_call(driver_error_name(result));
    recorder_leave();
  }
  depth -= depth > 0;
}

static WatchedCall call_named(Str name) {
#define AS_NAME(name) #name,
  static const char *const NAMES[] = {"", WATCHED_CALLS(AS_NAME)};
  /* The forms for a default stream per thread have the same parameters. */
  if (str_ends_with(name, STR("_ptds")) || str_ends_with(name, STR("_ptsz"))) name.len -= 5;
  for (WatchedCall call = 1; call < CALL_COUNT; call++)
    if (str_is(name, NAMES[call])) return call;
  return CALL_NONE;
}

static CUptiResult subscribe(void) {
  static const CUpti_CallbackId RESOURCE_EVENTS[] = {CUPTI_CBID_RESOURCE_MODULE_LOADED,
                                                     CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING,
                                                     CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING};
  CUpti_SubscriberHandle subscriber;
  CUptiResult result = driver.cuptiSubscribe(&subscriber, on_callback, NULL);
  for (size_t i = 0; result == CUPTI_SUCCESS && i < COUNT_OF(RESOURCE_EVENTS); i++)
    result =
        driver.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, RESOURCE_EVENTS[i]);
  const char *name;
  for (uint32_t id = 1; result == CUPTI_SUCCESS && id < MOST_CALLBACK_IDS; id++)
    if (driver.cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) == CUPTI_SUCCESS &&
        (call_by_id[id] = call_named(str_from(name))))
      result = driver.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
  return result;
}

EXPORTED int InitializeInjection(void);

/* The program runs on if it cannot be recorded, so this never reports a failure to the driver. */
int InitializeInjection(void) {
  if (!driver_load()) return 1;
  CUptiResult result = subscribe();
  const char *reason = "an unknown error";
  if (result == CUPTI_SUCCESS) return 1;
  driver.cuptiGetResultString(result, &reason);
  recorder_warn("CUPTI cannot watch this program: %s. A profiler may be using it, or it may be "
                "older than the GPU",
                reason);
  return 1;
}
