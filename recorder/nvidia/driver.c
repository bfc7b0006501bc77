#include "recorder/nvidia/driver.h"

#include "recorder/core/recorder.h"

#include <dlfcn.h>

Driver driver;

enum { MOST_JOBS_AT_ONCE = 8192 };

/* What run_jobs() has loaded into one context. */
typedef struct {
  CUcontext context;
  CUfunction kernel; /* NULL if it could not be loaded */
  GpuJob *jobs;      /* in host memory that the device can reach */
} JobRunner;

static VEC(JobRunner) runners;

const char *driver_error_name(CUresult result) {
  const char *name = NULL;
  if (result == CUDA_SUCCESS) return NULL;
  return driver.cuGetErrorName(result, &name) == CUDA_SUCCESS ? name : "CUDA_ERROR_UNKNOWN";
}

static const char *synchronize(void) { return driver_error_name(driver.cuCtxSynchronize()); }

static bool read_memory(void *to, uint64_t address, size_t size) {
  return driver.cuMemcpyDtoH_v2(to, address, size) == CUDA_SUCCESS;
}

static bool write_memory(uint64_t address, const void *from, size_t size) {
  return driver.cuMemcpyHtoD_v2(address, from, size) == CUDA_SUCCESS && !synchronize();
}

static const void *current_context(void) {
  CUcontext context = NULL;
  driver.cuCtxGetCurrent(&context);
  return context;
}

static const JobRunner *current_runner(void) {
  JobRunner runner = {(CUcontext)current_context()};
  VEC_EACH (const JobRunner, known, &runners)
    if (known->context == runner.context) return known;
  CUmodule module;
  CUresult result = driver.cuModuleLoadData(&module, JOBS_KERNEL);
  if (result == CUDA_SUCCESS)
    result = driver.cuMemHostAlloc((void **)&runner.jobs, MOST_JOBS_AT_ONCE * sizeof(GpuJob),
                                   CU_MEMHOSTALLOC_DEVICEMAP);
  if (result == CUDA_SUCCESS)
    result = driver.cuModuleGetFunction(&runner.kernel, module, "do_jobs");
  if (result != CUDA_SUCCESS)
    recorder_warn("cannot summarise buffers on the GPU (%s), so recording will be slow",
                  driver_error_name(result));
  VEC_PUSH(recorder_arena(), &runners, runner);
  return VEC_LAST(&runners);
}

void driver_forget_context(CUcontext context) {
  for (size_t i = runners.len; i-- > 0;)
    if (runners.items[i].context == context) runners.items[i] = runners.items[--runners.len];
}

static bool run_jobs(GpuJob *jobs, size_t count) {
  const JobRunner *runner = current_runner();
  if (!runner->kernel) return false;
  for (size_t done = 0, batch; done < count; done += batch) {
    batch = count - done < MOST_JOBS_AT_ONCE ? count - done : MOST_JOBS_AT_ONCE;
    memcpy(runner->jobs, jobs + done, batch * sizeof *jobs);
    void *arguments[] = {(void *)&runner->jobs};
    if (driver.cuLaunchKernel(runner->kernel, (unsigned)batch, 1, 1, GPU_JOB_THREADS, 1, 1, 0, NULL,
                              arguments, NULL) != CUDA_SUCCESS ||
        synchronize())
      return false;
    memcpy(jobs + done, runner->jobs, batch * sizeof *jobs);
  }
  return true;
}

const GpuRuntime NVIDIA_GPU = {RECORDED_ON_NVIDIA, synchronize,     read_memory,
                               write_memory,       current_context, run_jobs};

/* A process can use only one CUPTI, so one that the program has loaded comes first. */
static void *open_cupti(void) {
  static const char *const NAMES[] = {"libcupti.so.13", "libcupti.so.12", "libcupti.so"};
  static const char *const FOLDERS[] = {"extras/CUPTI/lib64", "lib64", "lib"};
  const char *toolkit = getenv(RECORD_TOOLKIT_VARIABLE);
  Arena scratch = {0};
  void *library = NULL;
  for (size_t i = 0; !library && i < COUNT_OF(NAMES); i++)
    library = dlopen(NAMES[i], RTLD_LAZY | RTLD_NOLOAD);
  for (size_t i = 0; !library && toolkit && i < COUNT_OF(NAMES) * COUNT_OF(FOLDERS); i++)
    library = dlopen(str_format(&scratch, "%s/%s/%s", toolkit, FOLDERS[i / COUNT_OF(NAMES)],
                                NAMES[i % COUNT_OF(NAMES)])
                         .ptr,
                     RTLD_LAZY);
  for (size_t i = 0; !library && i < COUNT_OF(NAMES); i++) library = dlopen(NAMES[i], RTLD_LAZY);
  arena_release(&scratch);
  return library;
}

bool driver_load(void) {
  void *library = open_cupti();
  if (!library) {
    recorder_warn("cannot find libcupti.so, which comes with the CUDA toolkit; name the toolkit "
                  "with --cuda-path, or add the library's folder to LD_LIBRARY_PATH");
    return false;
  }
  const char *missing = NULL;
#define LOAD(name, ...)                                                                            \
  if (!library || !(*(void **)&driver.name = dlsym(library, #name))) missing = #name;
  CUPTI_FUNCTIONS(LOAD)
  library = dlopen("libcuda.so.1", RTLD_LAZY);
  DRIVER_FUNCTIONS(LOAD)
  if (missing)
    recorder_warn("cannot find %s; recording needs a driver for CUDA 12.4 or later", missing);
  return !missing;
}
