// The one device: its properties, limits and settings.
#include "machine/failure.h"
#include "runtime/runtime.h"

#include <cstdio>

namespace runner {

Device &device() {
  // It is never freed, as the program's destructors may use it.
  static auto *const instance = new Device(run_hip_arch, run_hip_step_limit);
  return *instance;
}

namespace {

hipDeviceProp_t properties() {
  const Gpu &gpu = device().gpu;
  hipDeviceProp_t all{};
  std::snprintf(all.name, sizeof all.name, "run-hip %s", gpu.arch.c_str());
  std::snprintf(all.gcnArchName, sizeof all.gcnArchName, "%s", gpu.arch.c_str());
  all.major = gpu.major;
  all.minor = gpu.minor;
  all.warpSize = static_cast<int>(gpu.lanes);
  all.multiProcessorCount = Gpu::reported_units;
  all.maxThreadsPerBlock = Gpu::max_block_threads;
  all.maxThreadsPerMultiProcessor = Gpu::unit_threads;
  all.maxBlocksPerMultiProcessor = Gpu::unit_threads / Gpu::max_block_threads;
  for (int axis = 0; axis < 3; axis++) {
    all.maxThreadsDim[axis] = Gpu::max_block_threads;
    all.maxGridSize[axis] = axis == 0 ? INT32_MAX : 65536;
  }
  all.totalGlobalMem = Gpu::memory_bytes;
  all.totalConstMem = all.memPitch = INT32_MAX;
  all.sharedMemPerBlock = all.sharedMemPerBlockOptin = Gpu::shared_bytes;
  all.sharedMemPerMultiprocessor = all.maxSharedMemoryPerMultiProcessor = Gpu::shared_bytes;
  all.regsPerBlock = all.regsPerMultiprocessor = 65536;
  all.l2CacheSize = 4 << 20;
  all.clockRate = all.clockInstructionRate = all.memoryClockRate = 1000000;
  all.memoryBusWidth = 256;
  all.textureAlignment = all.texturePitchAlignment = 256;
  all.asyncEngineCount = 2;
  all.deviceOverlap = all.concurrentKernels = all.streamPrioritiesSupported = 1;
  all.canMapHostMemory = all.hostRegisterSupported = all.unifiedAddressing = 1;
  all.managedMemory = all.concurrentManagedAccess = all.memoryPoolsSupported = 1;
  all.cooperativeLaunch = 1;
  return all;
}

u64 attribute_value(hipDeviceAttribute_t attribute) {
  const hipDeviceProp_t all = properties();
#define FIELD(name, field)                                                                         \
  case hipDeviceAttribute##name: return all.field
  switch (attribute) {
    FIELD(AsyncEngineCount, asyncEngineCount);
    FIELD(CanMapHostMemory, canMapHostMemory);
    FIELD(ClockRate, clockRate);
    FIELD(ComputeCapabilityMajor, major);
    FIELD(ComputeCapabilityMinor, minor);
    FIELD(ComputeMode, computeMode);
    FIELD(ConcurrentKernels, concurrentKernels);
    FIELD(ConcurrentManagedAccess, concurrentManagedAccess);
    FIELD(CooperativeLaunch, cooperativeLaunch);
    FIELD(CooperativeMultiDeviceLaunch, cooperativeMultiDeviceLaunch);
    FIELD(DeviceOverlap, deviceOverlap);
    FIELD(EccEnabled, ECCEnabled);
    FIELD(HostNativeAtomicSupported, hostNativeAtomicSupported);
    FIELD(HostRegisterSupported, hostRegisterSupported);
    FIELD(Integrated, integrated);
    FIELD(IsMultiGpuBoard, isMultiGpuBoard);
    FIELD(KernelExecTimeout, kernelExecTimeoutEnabled);
    FIELD(L2CacheSize, l2CacheSize);
    FIELD(ManagedMemory, managedMemory);
    FIELD(MaxBlockDimX, maxThreadsDim[0]);
    FIELD(MaxBlockDimY, maxThreadsDim[1]);
    FIELD(MaxBlockDimZ, maxThreadsDim[2]);
    FIELD(MaxBlocksPerMultiProcessor, maxBlocksPerMultiProcessor);
    FIELD(MaxGridDimX, maxGridSize[0]);
    FIELD(MaxGridDimY, maxGridSize[1]);
    FIELD(MaxGridDimZ, maxGridSize[2]);
    FIELD(MaxPitch, memPitch);
    FIELD(MaxRegistersPerBlock, regsPerBlock);
    FIELD(MaxRegistersPerMultiprocessor, regsPerMultiprocessor);
    FIELD(MaxSharedMemoryPerBlock, sharedMemPerBlock);
    FIELD(MaxSharedMemoryPerMultiprocessor, maxSharedMemoryPerMultiProcessor);
    FIELD(MaxThreadsPerBlock, maxThreadsPerBlock);
    FIELD(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor);
    FIELD(MemoryBusWidth, memoryBusWidth);
    FIELD(MemoryClockRate, memoryClockRate);
    FIELD(MemoryPoolsSupported, memoryPoolsSupported);
    FIELD(MultiprocessorCount, multiProcessorCount);
    FIELD(PageableMemoryAccess, pageableMemoryAccess);
    FIELD(PciBusId, pciBusID);
    FIELD(PciDeviceId, pciDeviceID);
    FIELD(SharedMemPerBlockOptin, sharedMemPerBlockOptin);
    FIELD(SharedMemPerMultiprocessor, sharedMemPerMultiprocessor);
    FIELD(StreamPrioritiesSupported, streamPrioritiesSupported);
    FIELD(TextureAlignment, textureAlignment);
    FIELD(TexturePitchAlignment, texturePitchAlignment);
    FIELD(TotalConstantMemory, totalConstMem);
    FIELD(UnifiedAddressing, unifiedAddressing);
    FIELD(WallClockRate, clockRate);
    FIELD(WarpSize, warpSize);
  default:
    fail(Failure::lack, "the program asks for the device attribute " + std::to_string(attribute) +
                            ", which the runner lacks");
  }
}

template <class Body> hipError_t on_device(int ordinal, Body body) {
  return api([&] { return ordinal == 0 ? body() : hipErrorInvalidDevice; });
}

// ROCm has these two limits only. The runner keeps their values, and does not enforce them.
size_t *limit_value(hipLimit_t limit) {
  static size_t stack = 1024, heap = 8 << 20;
  return limit == hipLimitStackSize ? &stack : limit == hipLimitMallocHeapSize ? &heap : nullptr;
}

unsigned device_flags = 0;

} // namespace
} // namespace runner

using namespace runner;

hipError_t hipInit(unsigned flags) { return remember(flags ? hipErrorInvalidValue : hipSuccess); }
hipError_t hipRuntimeGetVersion(int *version) { return remember(give(version, run_hip_version)); }
hipError_t hipDriverGetVersion(int *version) { return hipRuntimeGetVersion(version); }

hipError_t hipGetDeviceCount(int *count) { return remember(give(count, 1)); }
hipError_t hipGetDevice(int *ordinal) { return remember(give(ordinal, 0)); }
hipError_t hipChooseDevice(int *ordinal, const hipDeviceProp_t *) { return hipGetDevice(ordinal); }

hipError_t hipDeviceGet(hipDevice_t *handle, int ordinal) {
  return on_device(ordinal, [&] { return give(handle, 0); });
}

hipError_t hipSetDevice(int ordinal) {
  return on_device(ordinal, [] { return hipSuccess; });
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *all, int ordinal) {
  return on_device(ordinal, [&] { return give(all, properties()); });
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int ordinal) {
  return on_device(ordinal,
                   [&] { return give(value, static_cast<int>(attribute_value(attribute))); });
}

hipError_t hipDeviceGetName(char *name, int size, hipDevice_t ordinal) {
  return on_device(ordinal, [&] {
    if (!name || size <= 0) return hipErrorInvalidValue;
    std::snprintf(name, size, "%s", properties().name);
    return hipSuccess;
  });
}

hipError_t hipDeviceCanAccessPeer(int *can, int ordinal, int peer) {
  return on_device(ordinal | peer, [&] { return give(can, 0); });
}

hipError_t hipSetDeviceFlags(unsigned flags) {
  return api([&] { return give(&device_flags, flags); });
}

hipError_t hipGetDeviceFlags(unsigned *flags) {
  return api([&] { return give(flags, device_flags); });
}

hipError_t hipDeviceSetLimit(hipLimit_t limit, size_t value) {
  return api([&] {
    return limit_value(limit) ? give(limit_value(limit), value) : hipErrorUnsupportedLimit;
  });
}

hipError_t hipDeviceGetLimit(size_t *value, hipLimit_t limit) {
  return api([&] {
    return limit_value(limit) ? give(value, *limit_value(limit)) : hipErrorUnsupportedLimit;
  });
}

hipError_t hipDeviceSynchronize() {
  return api([] { return hipSuccess; });
}

hipError_t hipDeviceReset() { return hipDeviceSynchronize(); }
hipError_t hipDeviceSetCacheConfig(hipFuncCache_t) { return remember(hipSuccess); }
hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig) { return remember(hipSuccess); }

// ROCm's own always fail.
hipError_t hipProfilerStart() { return remember(hipErrorNotSupported); }
hipError_t hipProfilerStop() { return remember(hipErrorNotSupported); }
