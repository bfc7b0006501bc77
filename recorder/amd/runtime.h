/* The HIP runtime that the program has loaded, behind the recorder's hooks. */
#pragma once

#include "recorder/amd/hip_types.h"
#include "recorder/core/recorder.h"

// NOLINTBEGIN(readability-redundant-declaration): against the real headers, these are checks.
hipError_t hipDeviceSynchronize(void);
hipError_t hipGetLastError(void);
hipError_t hipPeekAtLastError(void);
const char *hipGetErrorName(hipError_t error);
EXPORTED hipError_t hipGetSymbolAddress(void **address, const void *symbol);
const char *hipKernelNameRef(hipFunction_t function);
EXPORTED hipError_t hipMemcpy(void *to, const void *from, size_t bytes, hipMemcpyKind kind);
// NOLINTEND(readability-redundant-declaration)

/* The runtime's own function of that name; NULL if it has none. */
void *runtime_function(const char *name);
#define REAL(name) (__extension__(__typeof__(&(name))) runtime_function(#name))

/* recorder_enter(), for a hook of a function that returns an error. */
bool hook_enter(void);

/* Ends any recorded call and leaves, with the thread's last error as the program would find it. */
hipError_t hook_leave(hipError_t status);

/*
 * Defines a hook. `before` and `after` are expressions that run around the runtime's function, and
 * `after` runs only if it succeeds.
 */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HOOK(name, parameters, arguments, before, after)                                           \
  EXPORTED hipError_t name parameters;                                                             \
  hipError_t name parameters {                                                                     \
    static __typeof__(&name) _Atomic real;                                                         \
    if (!real && !(real = REAL(name))) return hipErrorNotSupported;                                \
    if (!hook_enter()) return real arguments;                                                      \
    before;                                                                                        \
    hipError_t status = real arguments;                                                            \
    if (status == hipSuccess) after;                                                               \
    return hook_leave(status);                                                                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

/* The same for a function and its twin for a default stream per thread. */
#define HOOK_BOTH(name, ...) HOOK(name, __VA_ARGS__) HOOK(name##_spt, __VA_ARGS__)
#define NOTHING (void)0

extern const GpuRuntime AMD_GPU;
