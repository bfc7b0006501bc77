// A kernel while it runs.
#pragma once

#include "machine/device.h"
#include "machine/wave.h"

#include <memory>

namespace runner {

struct Workgroup {
  Extent id{};
  std::vector<u8> shared;
  std::vector<Wave> waves;
};

struct Dispatch {
  Device &device;
  const Kernel &kernel;
  const Launch &launch;

  // The addresses of the argument segment, of its implicit part, and of HSA's dispatch packet.
  u64 arguments = 0, implicit_arguments = 0, packet = 0;

  // An op sets this when it changes memory or reads the clock, as a loop may then come to an end.
  bool has_progress = false;

  // How many wavefronts the barrier across the grid waits for.
  u64 grid_barrier_count = 0;
};

} // namespace runner
