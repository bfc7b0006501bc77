// Ends a file of probes. The program takes a count of samples, a multiple of THREADS, and prints
// Sample::RESULTS words for each sample of each probe.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#ifdef __HIPCC__
#define GPU_API(name) hip##name
#else
#define GPU_API(name) cuda##name
#endif

constexpr unsigned THREADS = 64;

// One kernel calls every probe, as a kernel for each would take much longer to compile.
#define ADDRESS(probe) probe,
__device__ void (*const probes[])(Sample &) = {EACH_PROBE(ADDRESS)};

__global__ void run_probe(unsigned probe, uint64_t *results, char *memory) {
  __shared__ uint4 shared[THREADS][Sample::WORDS / 4];
  const unsigned number = blockIdx.x * THREADS + threadIdx.x;
  Sample sample{number, results + number * Sample::RESULTS, memory + number * Sample::WORDS * 4,
                (char *)shared[threadIdx.x]};
  probes[probe](sample);
}

static void must(GPU_API(Error_t) error) {
  if (error == GPU_API(Success)) return;
  fprintf(stderr, "%s\n", GPU_API(GetErrorString)(error));
  exit(1);
}

int main(int argc, char **argv) {
  const unsigned count = argc == 2 ? atoi(argv[1]) : THREADS;
  const size_t bytes = count * Sample::RESULTS * sizeof(uint64_t);
  void *results = malloc(bytes);
  char *on_device;
  must(GPU_API(Malloc)(&on_device, bytes + count * Sample::WORDS * 4));
  for (unsigned probe = 0; probe < sizeof probes / sizeof *probes; probe++) {
    must(GPU_API(Memset)(on_device, 0, bytes));
    run_probe<<<count / THREADS, THREADS>>>(probe, (uint64_t *)on_device, on_device + bytes);
    must(GPU_API(GetLastError)());
    must(GPU_API(Memcpy)(results, on_device, bytes, GPU_API(MemcpyDeviceToHost)));
    if (fwrite(results, 1, bytes, stdout) != bytes) return 1;
  }
}
