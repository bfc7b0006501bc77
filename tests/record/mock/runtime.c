/*
 * Stands in for libamdhip64.so where the runner cannot: it takes AMD's real code objects, modules
 * and graphs. A launch does not run the kernel, but adds $STEP to the first number of the last
 * allocation.
 */
#include <stdlib.h>
#include <string.h>

static float *last;
static int is_capturing;

static int work(void) {
  if (!is_capturing) *last += atof(getenv("STEP"));
  return 0;
}

/* The callers pass more arguments than these take. */
void *__hipRegisterFatBinary(void *binary) { return binary; }
void __hipUnregisterFatBinary(void) {}
void __hipRegisterFunction(void) {}
int hipMalloc(void **start, size_t size) { return !(*start = last = calloc(1, size)); }
int hipMemcpy(void *to, const void *from, size_t size) { return !memcpy(to, from, size); }
int hipLaunchKernel(void) { return work(); }
int hipModuleLaunchKernel(void) { return work(); }
int hipGraphLaunch(void) { return work(); }
int hipModuleLoad(void **module) { return !(*module = &last); }
int hipModuleGetFunction(void **function) { return !(*function = &is_capturing); }
int hipStreamBeginCapture(void) { return !(is_capturing = 1); }
int hipStreamEndCapture(void) { return is_capturing = 0; }
int hipGetLastError(void) { return 0; }
int hipPeekAtLastError(void) { return 0; }
const char *hipGetErrorName(void) { return "hipErrorUnknown"; }

int hipDeviceSynchronize(void) {
  if (is_capturing) abort(); /* ROCm would spoil the capture */
  return 0;
}
