// Waits for an asynchronous copy of pageable memory, which CUDA is done with when the call returns.
// A stream that is being captured has only recorded the copy.
#include <hip/hip_runtime_api.h>
static inline hipError_t hipls_wait_for_copy(hipError_t status, hipStream_t stream) {
  hipStreamCaptureStatus capture = hipStreamCaptureStatusNone;
  if (status == hipSuccess) status = hipStreamIsCapturing(stream, &capture);
  return status == hipSuccess && capture == hipStreamCaptureStatusNone ? hipStreamSynchronize(stream) : status;
}
