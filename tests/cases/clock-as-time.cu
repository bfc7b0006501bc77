// about: a wait counts clock64() ticks at the advertised rate; on AMD that counter can crawl, and wall_clock64 is the timer
// warns: while (clock64() - start < ticks)

#include <cuda_runtime.h>

__global__ void pause(long long ticks) { long long start = clock64(); while (clock64() - start < ticks) {} } void pauseFor(int ms) { int kHz; cudaDeviceGetAttribute(&kHz, cudaDevAttrClockRate, 0); pause<<<1, 1>>>(1LL * kHz * ms); }
