// The kernels and variables that a program registers as it starts, and launches.
#include "machine/failure.h"
#include "runtime/runtime.h"
#include "translation/image.h"

#include <algorithm>
#include <cstring>

namespace runner {
namespace {

// What Clang's code passes to __hipRegisterFatBinary. run-hip makes `binary` a count of bytes,
// followed by that much bitcode.
struct Wrapper {
  u32 magic, version;
  const char *binary;
};

// Device code, which is read when it is first needed.
struct Unit {
  std::unique_ptr<Image> loaded;
  std::string_view bitcode;

  Image &image() {
    if (!loaded) loaded = std::make_unique<Image>(device(), bitcode);
    return *loaded;
  }
};

struct Symbol {
  Unit *unit;
  std::string name;
};

struct Registry {
  // With -fgpu-rdc, each translation unit registers the same code.
  std::map<std::string_view, Unit> units;
  std::map<const void *, Symbol> kernels, variables; // by their addresses on the host
};

Registry &registry() {
  static auto *const instance = new Registry; // the program's destructors may use it
  return *instance;
}

struct Configuration {
  dim3 grid, block;
  size_t shared_bytes;
  hipStream_t stream;
};

// A launch's arguments may launch kernels themselves.
thread_local std::vector<Configuration> configurations;

template <class Use> hipError_t with_kernel(const void *handle, Use use) {
  return api([&] {
    const auto found = registry().kernels.find(handle);
    if (found == registry().kernels.end()) return hipErrorInvalidDeviceFunction;
    const Symbol &symbol = found->second;
    const Kernel *kernel = symbol.unit->image().kernel(symbol.name);
    if (!kernel) fail(Failure::trap, "the device code has no kernel " + symbol.name);
    if (kernel->shared_bytes > Gpu::shared_bytes)
      fail(Failure::trap, "the kernel " + kernel->name + " has more shared memory than the GPU");
    return use(*kernel);
  });
}

template <class Use> hipError_t with_variable(const void *handle, Use use) {
  return api([&] {
    const auto found = registry().variables.find(handle);
    if (found == registry().variables.end()) return hipErrorInvalidSymbol;
    const auto variable = found->second.unit->image().variable(found->second.name);
    return variable ? use(*variable) : hipErrorInvalidSymbol;
  });
}

u32 blocks_per_unit(const Kernel &kernel, u64 threads, u64 dynamic_bytes) {
  if (threads == 0 || threads > kernel.max_threads) return 0;
  return Gpu::blocks_per_unit(threads, kernel.shared_bytes + dynamic_bytes);
}

hipError_t launch(const void *handle, const Configuration &shape, void **arguments,
                  bool is_cooperative) {
  return with_kernel(handle, [&](const Kernel &kernel) {
    const Extent grid{shape.grid.x, shape.grid.y, shape.grid.z};
    const Extent block{shape.block.x, shape.block.y, shape.block.z};
    if (!is_stream(shape.stream)) return hipErrorInvalidHandle;
    for (int axis = 0; axis < 3; axis++) {
      const u64 threads = u64{grid[axis]} * block[axis];
      if (threads == 0 || threads > UINT32_MAX || block[axis] > Gpu::max_block_threads)
        return hipErrorInvalidConfiguration;
    }
    if (volume(block) > Gpu::max_block_threads) return hipErrorInvalidConfiguration;
    if (volume(block) > kernel.max_threads) return hipErrorLaunchFailure;
    if (shape.shared_bytes > Gpu::shared_bytes - kernel.shared_bytes) return hipErrorInvalidValue;
    const u64 room =
        u64{Gpu::resident_units} * blocks_per_unit(kernel, volume(block), shape.shared_bytes);
    if (is_cooperative && volume(grid) > room) return hipErrorCooperativeLaunchTooLarge;
    device().run(kernel,
                 {grid, block, static_cast<u32>(shape.shared_bytes), arguments, is_cooperative});
    return hipSuccess;
  });
}

} // namespace
} // namespace runner

using namespace runner;

// NOLINTBEGIN(bugprone-reserved-identifier): Clang's code calls these
extern "C" {

Unit *__hipRegisterFatBinary(const Wrapper *wrapper) {
  const std::lock_guard lock(runtime_mutex());
  u64 size = 0;
  std::memcpy(&size, wrapper->binary, sizeof size);
  const std::string_view bitcode(wrapper->binary + sizeof size, size);
  return &registry().units.try_emplace(bitcode, nullptr, bitcode).first->second;
}

void __hipUnregisterFatBinary(Unit *) {}

void __hipRegisterFunction(Unit *unit, const void *handle, const char *name) {
  const std::lock_guard lock(runtime_mutex());
  registry().kernels.try_emplace(handle, unit, name);
}

void __hipRegisterVar(Unit *unit, const void *handle, const char *name) {
  const std::lock_guard lock(runtime_mutex());
  registry().variables.try_emplace(handle, unit, name);
}

// Each side reaches a managed variable through a pointer of its own.
void __hipRegisterManagedVar(Unit *unit, void **on_host, const void *initial, const char *name,
                             size_t size) {
  const std::lock_guard lock(runtime_mutex());
  if (!*on_host)
    *on_host = std::memcpy(device().memory.allocate(size, Origin::managed), initial, size);
  if (const auto on_device = unit->image().variable(name))
    std::memcpy(on_device->address, on_host, sizeof *on_host);
}

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                      hipStream_t stream) {
  configurations.push_back({grid, block, shared_bytes, stream});
  return hipSuccess;
}

hipError_t __hipPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                     hipStream_t *stream) {
  if (configurations.empty()) return hipErrorInvalidConfiguration;
  const Configuration &last = configurations.back();
  *grid = last.grid;
  *block = last.block;
  *shared_bytes = last.shared_bytes;
  *stream = last.stream;
  configurations.pop_back();
  return hipSuccess;
}

// For `hipls record`, which under ROCm reads this from the code object. SIZE_MAX past the last.
size_t hipls_parameter_size(const void *handle, size_t index) {
  size_t size = SIZE_MAX;
  (void)with_kernel(handle, [&](const Kernel &kernel) {
    if (index < kernel.parameters.size()) size = kernel.parameters[index].size;
    return hipSuccess;
  });
  return size;
}
}
// NOLINTEND(bugprone-reserved-identifier)

hipError_t hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                           size_t shared_bytes, hipStream_t stream) {
  return launch(kernel, {grid, block, shared_bytes, stream}, arguments, false);
}

hipError_t hipLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                      unsigned shared_bytes, hipStream_t stream) {
  return launch(kernel, {grid, block, shared_bytes, stream}, arguments, true);
}

hipError_t hipGetSymbolAddress(void **address, const void *symbol) {
  return with_variable(symbol, [&](Image::Variable found) { return give(address, found.address); });
}

hipError_t hipGetSymbolSize(size_t *size, const void *symbol) {
  return with_variable(symbol, [&](Image::Variable found) { return give(size, found.size); });
}

hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *handle) {
  return with_kernel(handle, [&](const Kernel &kernel) {
    hipFuncAttributes result{};
    result.binaryVersion = result.ptxVersion = device().gpu.major * 10 + device().gpu.minor;
    result.maxThreadsPerBlock = static_cast<int>(kernel.max_threads);
    result.sharedSizeBytes = kernel.shared_bytes;
    result.maxDynamicSharedSizeBytes = static_cast<int>(Gpu::shared_bytes - kernel.shared_bytes);
    return give(attributes, result);
  });
}

hipError_t hipFuncSetAttribute(const void *handle, hipFuncAttribute attribute, int value) {
  return with_kernel(handle, [&](const Kernel &kernel) {
    const bool is_too_large = attribute == hipFuncAttributeMaxDynamicSharedMemorySize &&
                              static_cast<u32>(value) > Gpu::shared_bytes - kernel.shared_bytes;
    return is_too_large ? hipErrorInvalidValue : hipSuccess;
  });
}

hipError_t hipFuncSetCacheConfig(const void *, hipFuncCache_t) { return remember(hipSuccess); }

hipError_t hipFuncSetSharedMemConfig(const void *, hipSharedMemConfig) {
  return remember(hipSuccess);
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *handle,
                                                        int threads, size_t shared_bytes) {
  return with_kernel(handle, [&](const Kernel &kernel) {
    return give(blocks, static_cast<int>(blocks_per_unit(kernel, threads, shared_bytes)));
  });
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *handle,
                                                                 int threads, size_t shared_bytes,
                                                                 unsigned) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, handle, threads, shared_bytes);
}

hipError_t hipOccupancyMaxPotentialBlockSize(int *blocks, int *threads, const void *handle,
                                             size_t shared_bytes, int limit) {
  return with_kernel(handle, [&](const Kernel &kernel) {
    const u32 most = limit > 0 ? std::min<u32>(limit, kernel.max_threads) : kernel.max_threads;
    if (const hipError_t status = give(threads, static_cast<int>(most))) return status;
    return give(blocks, static_cast<int>(Gpu::reported_units *
                                         blocks_per_unit(kernel, most, shared_bytes)));
  });
}
