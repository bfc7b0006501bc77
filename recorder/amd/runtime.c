#include "recorder/amd/runtime.h"

#include "base/path.h"

#include <dlfcn.h>
#include <link.h>

static int find_runtime(struct dl_phdr_info *info, size_t size, void *path) {
  (void)size;
  if (!str_starts_with(path_name(str_from(info->dlpi_name)), STR("libamdhip64"))) return 0;
  *(const char **)path = info->dlpi_name;
  return 1;
}

/* RTLD_NEXT alone would miss a runtime that was loaded privately, as by a module of Python. */
void *runtime_function(const char *name) {
  static void *_Atomic library;
  const char *path;
  if (!library && dl_iterate_phdr(find_runtime, &path))
    library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  void *next = dlsym(RTLD_NEXT, name); /* an emulator's, if one is preloaded too */
  return next || !library ? next : dlsym(library, name);
}

/* What every recorded call needs. */
static struct {
  __typeof__(&hipDeviceSynchronize) _Atomic synchronize;
  __typeof__(&hipGetLastError) _Atomic take_error;
  __typeof__(&hipGetErrorName) _Atomic error_name;
  __typeof__(&hipMemcpy) _Atomic copy;
  __typeof__(&hipPeekAtLastError) _Atomic peek_error; /* set last */
} real;

static const char *error_name(hipError_t status) {
  return status == hipSuccess ? NULL : real.error_name(status);
}

static _Thread_local bool had_error, device_has_failed;

static const char *synchronize(void) {
  hipError_t status = real.synchronize();
  device_has_failed |= status != hipSuccess;
  return error_name(status);
}

// NOLINTBEGIN(performance-no-int-to-ptr)
static bool read_memory(void *to, uint64_t address, size_t size) {
  return real.copy(to, (const void *)address, size, hipMemcpyDefault) == hipSuccess;
}

static bool write_memory(uint64_t address, const void *from, size_t size) {
  return real.copy((void *)address, from, size, hipMemcpyDefault) == hipSuccess;
}
// NOLINTEND(performance-no-int-to-ptr)

const GpuRuntime AMD_GPU = {RECORDED_ON_AMD, synchronize, read_memory, write_memory};

bool hook_enter(void) {
  if (!real.peek_error) {
    real.synchronize = REAL(hipDeviceSynchronize);
    real.take_error = REAL(hipGetLastError);
    real.error_name = REAL(hipGetErrorName);
    real.copy = REAL(hipMemcpy);
    real.peek_error = REAL(hipPeekAtLastError);
  }
  if (!real.peek_error || !recorder_enter(&AMD_GPU)) return false;
  had_error = real.peek_error() != hipSuccess;
  device_has_failed = false;
  return true;
}

hipError_t hook_leave(hipError_t status) {
  recorder_end_call(error_name(status));
  if (status == hipSuccess && !had_error && !device_has_failed) (void)real.take_error();
  recorder_leave();
  return status;
}
