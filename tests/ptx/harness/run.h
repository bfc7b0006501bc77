// Ends a file of probes. The program takes a count of samples, a multiple of THREADS, and prints
// Sample::RESULTS words for each sample of each probe.
#pragma once

constexpr unsigned THREADS = 64;

#if defined(__CUDACC__) || defined(__HIPCC__)
template <void Probe(Sample &)> __global__ void run_probe(uint64_t *results, char *memory) {
  __shared__ uint4 shared[THREADS][Sample::WORDS / 4];
  const unsigned number = blockIdx.x * THREADS + threadIdx.x;
  Sample sample{number, results + number * Sample::RESULTS, memory + number * Sample::WORDS * 4,
                (char *)shared[threadIdx.x]};
  Probe(sample);
}
#endif

#if defined(__HIPCC__)
// AMD's code is generated, and not run.
#define INSTANTIATE(probe) template __global__ void run_probe<probe>(uint64_t *, char *);
EACH_PROBE(INSTANTIATE)
#else
#include <cstdio>
#include <cstdlib>
#include <vector>

#if defined(__CUDACC__)
static void must(cudaError_t error) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorString(error));
  exit(1);
}

template <void Probe(Sample &)> void run(unsigned count, std::vector<uint64_t> &results) {
  uint64_t *on_device;
  const size_t bytes = results.size() * sizeof(uint64_t);
  must(cudaMalloc(&on_device, bytes + count * Sample::WORDS * 4));
  must(cudaMemset(on_device, 0, bytes));
  run_probe<Probe><<<count / THREADS, THREADS>>>(on_device, (char *)on_device + bytes);
  must(cudaGetLastError());
  must(cudaMemcpy(results.data(), on_device, bytes, cudaMemcpyDeviceToHost));
  must(cudaFree(on_device));
}
#else
static void run_on_cpu(void probe(Sample &), unsigned count, uint64_t *results) {
  alignas(16) char memory[Sample::WORDS * 4];
  for (unsigned number = 0; number < count; number++) {
    Sample sample{number, results + number * Sample::RESULTS, memory, shared_memory};
    probe(sample);
  }
}

template <void Probe(Sample &)> void run(unsigned count, std::vector<uint64_t> &results) {
  run_on_cpu(Probe, count, results.data());
}
#endif

int main(int argc, char **argv) {
  const unsigned count = argc == 2 ? atoi(argv[1]) : THREADS;
#define ADDRESS(probe) run<probe>,
  for (auto each : {EACH_PROBE(ADDRESS)}) {
    std::vector<uint64_t> results(count * Sample::RESULTS);
    each(count, results);
    if (fwrite(results.data(), sizeof(uint64_t), results.size(), stdout) != results.size()) return 1;
  }
}
#endif
