// Streams and events.
#include "runtime/runtime.h"

#include <algorithm>
#include <optional>
#include <set>

struct ihipStream_t {
  unsigned flags;
  int priority;
};

struct ihipEvent_t {
  bool is_timed;
  std::optional<uint64_t> time;
};

namespace runner {

namespace {

constexpr int least_priority = 1, greatest_priority = -1;

// Those that exist. The set is never freed, as the program's destructors may use it.
template <class Handle> std::set<Handle> &living() {
  static auto *const handles = new std::set<Handle>;
  return *handles;
}

template <class T> hipError_t create(T **handle, const T &value) {
  return api([&] {
    return handle ? give(handle, *living<T *>().insert(new T(value)).first) : hipErrorInvalidValue;
  });
}

template <class T> hipError_t destroy(T *handle) {
  return api([&] {
    if (!living<T *>().erase(handle)) return hipErrorInvalidHandle;
    delete handle;
    return hipSuccess;
  });
}

bool is_event(hipEvent_t event) { return living<hipEvent_t>().contains(event); }

ihipStream_t settings(hipStream_t stream) {
  return living<hipStream_t>().contains(stream) ? *stream : ihipStream_t{};
}

} // namespace

bool is_stream(hipStream_t stream) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): HIP's macros
  return !stream || stream == hipStreamPerThread || stream == hipStreamLegacy ||
         living<hipStream_t>().contains(stream);
}

} // namespace runner

using namespace runner;

hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int priority) {
  return create(stream, {flags, std::clamp(priority, greatest_priority, least_priority)});
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) {
  return create(stream, {flags, 0});
}

hipError_t hipStreamCreate(hipStream_t *stream) { return create(stream, {}); }
hipError_t hipStreamDestroy(hipStream_t stream) { return destroy(stream); }

hipError_t hipStreamSynchronize(hipStream_t stream) {
  return in_stream(stream, [] { return hipSuccess; });
}

hipError_t hipStreamQuery(hipStream_t stream) { return hipStreamSynchronize(stream); }

hipError_t hipStreamGetFlags(hipStream_t stream, unsigned *flags) {
  return in_stream(stream, [&] { return give(flags, settings(stream).flags); });
}

hipError_t hipStreamGetPriority(hipStream_t stream, int *priority) {
  return in_stream(stream, [&] { return give(priority, settings(stream).priority); });
}

hipError_t hipStreamGetDevice(hipStream_t stream, hipDevice_t *ordinal) {
  return in_stream(stream, [&] { return give(ordinal, 0); });
}

int hipGetStreamDeviceId(hipStream_t) { return 0; }

hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest) {
  if (least) *least = least_priority;
  if (greatest) *greatest = greatest_priority;
  return remember(hipSuccess);
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status) {
  return in_stream(stream, [&] { return give(status, hipStreamCaptureStatusNone); });
}

hipError_t hipStreamAttachMemAsync(hipStream_t stream, void *, size_t, unsigned) {
  return hipStreamSynchronize(stream);
}

hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void *data,
                                unsigned) {
  const hipError_t status = hipStreamSynchronize(stream);
  if (status == hipSuccess) callback(stream, status, data);
  return status;
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void *data) {
  const hipError_t status = hipStreamSynchronize(stream);
  if (status == hipSuccess) function(data);
  return status;
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned) {
  return in_stream(stream, [&] { return hipEventSynchronize(event); });
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
  return create(event, {!(flags & hipEventDisableTiming), std::nullopt});
}

hipError_t hipEventCreate(hipEvent_t *event) { return hipEventCreateWithFlags(event, 0); }
hipError_t hipEventDestroy(hipEvent_t event) { return destroy(event); }

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  return in_stream(stream, [&] {
    return is_event(event) ? give(&event->time, device().clock += 1000) : hipErrorInvalidHandle;
  });
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  return api([&] { return is_event(event) ? hipSuccess : hipErrorInvalidHandle; });
}

hipError_t hipEventQuery(hipEvent_t event) { return hipEventSynchronize(event); }

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop) {
  return api([&] {
    if (!is_event(start) || !is_event(stop) || !start->is_timed || !stop->is_timed)
      return hipErrorInvalidHandle;
    const std::optional<u64> from = start->time, to = stop->time;
    if (!from || !to) return hipErrorInvalidHandle;
    return give(milliseconds, static_cast<float>(static_cast<i64>(*to - *from)) / 1e6F);
  });
}
