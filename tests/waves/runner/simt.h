// Runs a kernel's threads on the CPU, a wavefront at a time, in lockstep.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

// Those of the thread that is running.
extern dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace simt {

struct Shape {
  dim3 grid, block;
  size_t shared_bytes;
};

// Takes what stands between a launch's chevrons.
inline Shape shape(dim3 grid, dim3 block, size_t shared_bytes = 0, void * = nullptr) {
  return {grid, block, shared_bytes};
}

void run(int lanes, const Shape &shape, void (*body)(void *), void *closure);

// What the active lanes offered. An inactive lane reads as 0.
struct Offers {
  uint64_t active;
  uint64_t values[64];
};

// Valid until the lane goes on in instrumented code.
const Offers &exchange(uint64_t value);

int lane();
uint64_t ballot(bool yes);
uint64_t read_lane(uint64_t value, int from);
uint64_t read_first_lane(uint64_t value);
void barrier();
void *dynamic_shared();

// Ends the program with status 3, as a trap ends a kernel.
[[noreturn]] void trap(const char *reason);

} // namespace simt
