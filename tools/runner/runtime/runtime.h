// What the parts of the HIP runtime share. All work is done before its call returns, so streams
// only need to exist.
#pragma once

#include "machine/device.h"

#include <hip/hip_runtime_api.h>

#include <mutex>

// run-hip defines these in each program.
extern "C" {
extern const char run_hip_arch[];
extern const int run_hip_version; // HIP_VERSION of the headers that the program was built with
extern const uint64_t run_hip_step_limit;
}

namespace runner {

// Use it within `api` only.
Device &device();

std::recursive_mutex &runtime_mutex();

// Keeps a call's status for hipGetLastError, and returns it.
hipError_t remember(hipError_t status);

// Runs the body of a runtime call, one host thread at a time.
template <class Body> hipError_t api(Body body) {
  const std::lock_guard lock(runtime_mutex());
  return remember(body());
}

// Writes a call's result.
template <class T, class Value> hipError_t give(T *place, const Value &value) {
  if (!place) return hipErrorInvalidValue;
  *place = value;
  return hipSuccess;
}

// Whether it is a default stream, or one that was created and not destroyed.
bool is_stream(hipStream_t stream);

// The body of a call that puts work in a stream.
template <class Body> hipError_t in_stream(hipStream_t stream, Body body) {
  return api([&] { return is_stream(stream) ? body() : hipErrorInvalidHandle; });
}

} // namespace runner
