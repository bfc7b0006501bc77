// The runtime's errors, and the calls that the runner lacks.
#include "machine/failure.h"
#include "runtime/runtime.h"

#include <algorithm>
#include <utility>

namespace runner {

namespace {

thread_local hipError_t last_error = hipSuccess;

struct Description {
  hipError_t error;
  const char *name, *text;
};

#define NAMED(error) error, #error
constexpr Description descriptions[] = {
    {NAMED(hipSuccess), "no error"},
    {NAMED(hipErrorInvalidValue), "invalid argument"},
    {NAMED(hipErrorOutOfMemory), "out of memory"},
    {NAMED(hipErrorInvalidConfiguration), "invalid configuration argument"},
    {NAMED(hipErrorInvalidPitchValue), "invalid pitch argument"},
    {NAMED(hipErrorInvalidSymbol), "invalid device symbol"},
    {NAMED(hipErrorInvalidDeviceFunction), "invalid device function"},
    {NAMED(hipErrorInvalidDevice), "invalid device ordinal"},
    {NAMED(hipErrorUnsupportedLimit), "limit is not supported on this architecture"},
    {NAMED(hipErrorInvalidHandle), "invalid resource handle"},
    {NAMED(hipErrorNotReady), "device not ready"},
    {NAMED(hipErrorHostMemoryAlreadyRegistered), "the memory range is already mapped"},
    {NAMED(hipErrorHostMemoryNotRegistered), "the memory range is not registered"},
    {NAMED(hipErrorLaunchFailure), "unspecified launch failure"},
    {NAMED(hipErrorCooperativeLaunchTooLarge), "too many blocks in cooperative launch"},
    {NAMED(hipErrorNotSupported), "operation not supported"},
    {NAMED(hipErrorUnknown), "unknown error"},
};

const Description &describe(hipError_t error) {
  return *std::ranges::find(descriptions, std::end(descriptions) - 1, error, &Description::error);
}

} // namespace

std::recursive_mutex &runtime_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

hipError_t remember(hipError_t status) {
  // Before HIP 7, a call that succeeds clears the last error.
  if (status != hipSuccess || run_hip_version < 70000000) last_error = status;
  return status;
}

} // namespace runner

using namespace runner;

hipError_t hipGetLastError() { return std::exchange(last_error, hipSuccess); }
hipError_t hipPeekAtLastError() { return last_error; }
const char *hipGetErrorName(hipError_t error) { return describe(error).name; }
const char *hipGetErrorString(hipError_t error) { return describe(error).text; }

// run-hip gives each function of ROCm's that a program names, and this library lacks, this body.
extern "C" [[noreturn]] void run_hip_lacks(const char *name) {
  fail(Failure::lack, std::string("the program calls ") + name + ", which the runner lacks");
}
