// Allocating memory.
#include "runtime/runtime.h"

#include <algorithm>

namespace runner {
namespace {

constexpr u64 pitch_alignment = 256;

hipError_t allocate(void **pointer, size_t size, Origin origin) {
  return api([&] {
    Memory &memory = device().memory;
    if (const hipError_t status = give(pointer, nullptr); status || size == 0) return status;
    if (size > Gpu::memory_bytes - std::min(memory.used(), Gpu::memory_bytes))
      return hipErrorOutOfMemory;
    *pointer = memory.allocate(size, origin);
    return *pointer ? hipSuccess : hipErrorOutOfMemory;
  });
}

// Releases what starts at `pointer`, if it is of one of those origins.
hipError_t release(void *pointer, std::initializer_list<Origin> origins, hipError_t otherwise) {
  return api([&] {
    if (!pointer) return hipSuccess;
    const Allocation *found = device().memory.find(pointer);
    if (!found || found->start != reinterpret_cast<u64>(pointer) ||
        !std::ranges::count(origins, found->origin))
      return otherwise;
    device().memory.release(pointer);
    return hipSuccess;
  });
}

bool is_on_host(const Allocation &allocation) {
  return allocation.origin == Origin::pinned || allocation.origin == Origin::registered;
}

hipError_t accept_hint(const void *pointer) {
  return api([&] { return device().memory.find(pointer) ? hipSuccess : hipErrorInvalidValue; });
}

} // namespace
} // namespace runner

using namespace runner;

hipError_t hipMalloc(void **pointer, size_t size) {
  return allocate(pointer, size, Origin::device);
}

hipError_t hipMallocAsync(void **pointer, size_t size, hipStream_t stream) {
  return in_stream(stream, [&] { return hipMalloc(pointer, size); });
}

hipError_t hipMallocManaged(void **pointer, size_t size, unsigned) {
  return allocate(pointer, size, Origin::managed);
}

hipError_t hipHostMalloc(void **pointer, size_t size, unsigned) {
  return allocate(pointer, size, Origin::pinned);
}

hipError_t hipHostAlloc(void **pointer, size_t size, unsigned flags) {
  return hipHostMalloc(pointer, size, flags);
}

hipError_t hipMallocHost(void **pointer, size_t size) { return hipHostMalloc(pointer, size, 0); }

hipError_t hipMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
  if (const hipError_t status = give(pitch, align_up(width, pitch_alignment)))
    return remember(status);
  return hipMalloc(pointer, *pitch * height);
}

hipError_t hipMalloc3D(hipPitchedPtr *pitched, hipExtent extent) {
  if (const hipError_t status =
          give(pitched, hipPitchedPtr{nullptr, 0, extent.width, extent.height}))
    return remember(status);
  return hipMallocPitch(&pitched->ptr, &pitched->pitch, extent.width, extent.height * extent.depth);
}

hipError_t hipFree(void *pointer) {
  return release(pointer, {Origin::device, Origin::managed, Origin::pinned}, hipErrorInvalidValue);
}

hipError_t hipFreeAsync(void *pointer, hipStream_t stream) {
  return in_stream(stream, [&] { return hipFree(pointer); });
}

hipError_t hipHostFree(void *pointer) {
  return release(pointer, {Origin::pinned}, hipErrorInvalidValue);
}

hipError_t hipFreeHost(void *pointer) { return hipHostFree(pointer); }

hipError_t hipHostRegister(void *pointer, size_t size, unsigned) {
  return api([&] {
    if (!pointer || !size) return hipErrorInvalidValue;
    return device().memory.adopt(pointer, size) ? hipSuccess : hipErrorHostMemoryAlreadyRegistered;
  });
}

hipError_t hipHostUnregister(void *pointer) {
  return release(pointer, {Origin::registered}, hipErrorHostMemoryNotRegistered);
}

hipError_t hipHostGetDevicePointer(void **on_device, void *on_host, unsigned) {
  return api([&] {
    const Allocation *found = device().memory.find(on_host);
    return found && is_on_host(*found) ? give(on_device, on_host) : hipErrorInvalidValue;
  });
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *pointer) {
  return api([&] {
    hipPointerAttribute_t result{};
    if (const Allocation *found = device().memory.find(pointer)) {
      result.isManaged = found->origin == Origin::managed;
      result.type = result.isManaged     ? hipMemoryTypeManaged
                    : is_on_host(*found) ? hipMemoryTypeHost
                                         : hipMemoryTypeDevice;
      result.devicePointer = const_cast<void *>(pointer);
      result.hostPointer = result.type == hipMemoryTypeDevice ? nullptr : result.devicePointer;
    }
    return give(attributes, result);
  });
}

hipError_t hipMemGetInfo(size_t *free, size_t *total) {
  return api([&] {
    if (free) *free = Gpu::memory_bytes - std::min(device().memory.used(), Gpu::memory_bytes);
    if (total) *total = Gpu::memory_bytes;
    return hipSuccess;
  });
}

hipError_t hipMemAdvise(const void *pointer, size_t, hipMemoryAdvise, int) {
  return accept_hint(pointer);
}

hipError_t hipMemPrefetchAsync(const void *pointer, size_t, int, hipStream_t stream) {
  return in_stream(stream, [&] { return accept_hint(pointer); });
}

hipError_t hipMemAdvise_v2(const void *pointer, size_t, hipMemoryAdvise, hipMemLocation) {
  return accept_hint(pointer);
}

hipError_t hipMemPrefetchAsync_v2(const void *pointer, size_t, hipMemLocation, unsigned,
                                  hipStream_t stream) {
  return in_stream(stream, [&] { return accept_hint(pointer); });
}

// There is one pool, which keeps nothing back, so its settings have no effect.
hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t *pool, int ordinal) {
  return api([&] {
    return ordinal ? hipErrorInvalidDevice
                   : give(pool, reinterpret_cast<hipMemPool_t>(&device().memory));
  });
}

hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr, void *value) {
  return remember(pool && value ? hipSuccess : hipErrorInvalidValue);
}
