// The GPU that the runner stands for, and what lasts from one launch to the next.
#pragma once

#include "machine/hostcall.h"

#include <array>
#include <string_view>
#include <unordered_set>

namespace runner {

struct Gpu {
  std::string arch;
  int major = 0, minor = 0;
  unsigned lanes = 0;

  static constexpr u32 max_block_threads = 1024, unit_threads = 2048, shared_bytes = 64 << 10;
  static constexpr u64 memory_bytes = u64{4} << 30;

  // Programs are told of few compute units, which keeps grids that are sized by them small. Yet a
  // kernel whose blocks wait for each other hangs only if it would on a GPU of a usual size.
  static constexpr u32 reported_units = 4, resident_units = 64;

  // Takes a name such as gfx90a.
  explicit Gpu(std::string_view name);

  // How many blocks a compute unit holds at once. `threads` is not 0.
  static u32 blocks_per_unit(u64 threads, u64 shared);
};

using Extent = std::array<u32, 3>;

constexpr u64 volume(const Extent &extent) { return u64{extent[0]} * extent[1] * extent[2]; }

constexpr Extent position_in(const Extent &extent, u64 index) {
  return {static_cast<u32>(index % extent[0]), static_cast<u32>(index / extent[0] % extent[1]),
          static_cast<u32>(index / extent[0] / extent[1])};
}

struct Launch {
  Extent grid, block;
  u32 dynamic_shared_bytes;
  void **arguments; // the address of each
  bool is_cooperative;
};

struct Device {
  const Gpu gpu;
  const u64 step_limit; // with no wavefront ending, beyond which a kernel counts as hanging
  Memory memory;
  Hostcalls hostcalls{memory};
  void *const heap = memory.allocate(128 << 10, Origin::internal); // the device malloc's state
  std::unordered_set<u64> functions;                               // the valid function pointers
  u64 clock = 0; // in nanoseconds; it follows the steps, so every run gives the same times

  Device(std::string_view arch, u64 step_limit) : gpu(arch), step_limit(step_limit) {}

  // Runs a valid launch to its end, or ends the program.
  void run(const Kernel &kernel, const Launch &launch);
};

} // namespace runner
