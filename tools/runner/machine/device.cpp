#include "machine/device.h"

#include "machine/scheduler.h"

#include <algorithm>
#include <cstring>

namespace runner {

namespace {

// What the device library's barrier across the grid works on.
struct GridSync {
  u64 all_grids = 0;
  u32 grid_id = 0, grid_count = 1;
  u64 threads_before = 0, threads = 0;
  u32 barrier[2] = {};
  u32 block_count = 0;
};

// The hidden arguments of code objects from version 5 on. See LLVM's AMDGPUUsage.
struct ImplicitArguments {
  Extent block_count;
  u16 block_size[3], remainder[3];
  u64 reserved[2], global_offset[3];
  u16 dimensions;
  void *printf_buffer, *hostcall_queue, *grid_sync, *heap, *default_queue, *completion_action;
  u32 dynamic_shared_bytes;
  u8 rest[132];
};
static_assert(sizeof(ImplicitArguments) == 256);

// HSA's hsa_kernel_dispatch_packet_t.
struct Packet {
  u16 header, dimensions, block_size[3], reserved;
  Extent grid_threads;
  u32 scratch_bytes, shared_bytes;
  u64 rest[4];
};
static_assert(sizeof(Packet) == 64);

struct Hidden {
  ImplicitArguments implicit;
  Packet packet;
  GridSync grid_sync;
};

void describe(Hidden &hidden, const Dispatch &dispatch) {
  const Launch &launch = dispatch.launch;
  for (int axis = 0; axis < 3; axis++) {
    hidden.implicit.block_size[axis] = hidden.packet.block_size[axis] = launch.block[axis];
    hidden.packet.grid_threads[axis] = launch.grid[axis] * launch.block[axis];
  }
  hidden.implicit.block_count = launch.grid;
  hidden.implicit.dimensions = hidden.packet.dimensions = 3;
  hidden.implicit.hostcall_queue = dispatch.device.hostcalls.queue();
  hidden.implicit.grid_sync = launch.is_cooperative ? &hidden.grid_sync : nullptr;
  hidden.implicit.heap = dispatch.device.heap;
  hidden.implicit.dynamic_shared_bytes = launch.dynamic_shared_bytes;
  hidden.packet.shared_bytes = dispatch.kernel.shared_bytes + launch.dynamic_shared_bytes;
  hidden.grid_sync = {.threads = volume(launch.grid) * volume(launch.block),
                      .block_count = static_cast<u32>(volume(launch.grid))};
}

} // namespace

Gpu::Gpu(std::string_view name) : arch(name) {
  const std::string digits = arch.substr(3, arch.find(':') - 3);
  major = std::stoi(digits.substr(0, digits.size() - 2));
  minor = digits[digits.size() - 2] - '0';
  lanes = major < 10 ? 64 : 32;
}

u32 Gpu::blocks_per_unit(u64 threads, u64 shared) {
  return std::min(unit_threads / align_up(threads, 64), shared_bytes / std::max<u64>(shared, 1));
}

void Device::run(const Kernel &kernel, const Launch &launch) {
  const u64 explicit_bytes = align_up(kernel.argument_bytes, 8);
  auto *segment =
      static_cast<u8 *>(memory.allocate(explicit_bytes + sizeof(Hidden), Origin::internal));
  for (size_t i = 0; i < kernel.parameters.size(); i++)
    std::memcpy(segment + kernel.parameters[i].offset, launch.arguments[i],
                kernel.parameters[i].size);

  auto *hidden = reinterpret_cast<Hidden *>(segment + explicit_bytes);
  Dispatch dispatch{.device = *this,
                    .kernel = kernel,
                    .launch = launch,
                    .arguments = reinterpret_cast<u64>(segment),
                    .implicit_arguments = reinterpret_cast<u64>(&hidden->implicit),
                    .packet = reinterpret_cast<u64>(&hidden->packet)};
  describe(*hidden, dispatch);
  run_workgroups(dispatch);
  memory.release(segment);
}

} // namespace runner
