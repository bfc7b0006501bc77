// Copying and setting memory. As in ROCm, the pointers decide a copy's direction.
#include "runtime/runtime.h"

#include <cstring>

namespace runner {
namespace {

// Host memory that the runtime does not know is taken on trust.
bool fits(const void *start, u64 bytes) {
  const Allocation *found = device().memory.find(start);
  return found ? found->holds(reinterpret_cast<u64>(start), bytes) : start != nullptr;
}

hipError_t copy(void *to, const void *from, size_t bytes) {
  if (bytes == 0) return hipSuccess;
  if (!fits(to, bytes) || !fits(from, bytes)) return hipErrorInvalidValue;
  std::memmove(to, from, bytes);
  return hipSuccess;
}

hipError_t set(void *to, int value, size_t bytes) {
  if (bytes == 0) return hipSuccess;
  if (!device().memory.find(to) || !fits(to, bytes)) return hipErrorInvalidValue;
  std::memset(to, value, bytes);
  return hipSuccess;
}

template <class Row> hipError_t each_row(size_t height, Row row) {
  hipError_t status = hipSuccess;
  for (size_t y = 0; y < height && status == hipSuccess; y++) status = row(y);
  return status;
}

template <class Use>
hipError_t with_symbol(const void *symbol, size_t bytes, size_t offset, Use use) {
  void *start = nullptr;
  size_t size = 0;
  if (hipGetSymbolAddress(&start, symbol) || hipGetSymbolSize(&size, symbol))
    return hipErrorInvalidSymbol;
  if (offset > size || bytes > size - offset) return hipErrorInvalidValue;
  return use(static_cast<u8 *>(start) + offset);
}

} // namespace
} // namespace runner

using namespace runner;

hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind,
                          hipStream_t stream) {
  return in_stream(stream, [&] { return copy(to, from, bytes); });
}

hipError_t hipMemcpy(void *to, const void *from, size_t bytes, hipMemcpyKind) {
  return api([&] { return copy(to, from, bytes); });
}

hipError_t hipMemcpyWithStream(void *to, const void *from, size_t bytes, hipMemcpyKind,
                               hipStream_t stream) {
  return in_stream(stream, [&] { return copy(to, from, bytes); });
}

hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t height, hipMemcpyKind, hipStream_t stream) {
  return in_stream(stream, [&] {
    if (width > to_pitch || width > from_pitch) return hipErrorInvalidPitchValue;
    return each_row(height, [&](size_t y) {
      return copy(static_cast<u8 *>(to) + y * to_pitch,
                  static_cast<const u8 *>(from) + y * from_pitch, width);
    });
  });
}

hipError_t hipMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                       size_t height, hipMemcpyKind kind) {
  return hipMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, nullptr);
}

hipError_t hipMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset,
                                  hipMemcpyKind, hipStream_t stream) {
  return in_stream(stream, [&] {
    return with_symbol(symbol, bytes, offset, [&](void *to) { return copy(to, from, bytes); });
  });
}

hipError_t hipMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                             hipMemcpyKind kind) {
  return hipMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, nullptr);
}

hipError_t hipMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                    hipMemcpyKind, hipStream_t stream) {
  return in_stream(stream, [&] {
    return with_symbol(symbol, bytes, offset, [&](void *from) { return copy(to, from, bytes); });
  });
}

hipError_t hipMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                               hipMemcpyKind kind) {
  return hipMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, nullptr);
}

hipError_t hipMemsetAsync(void *to, int value, size_t bytes, hipStream_t stream) {
  return in_stream(stream, [&] { return set(to, value, bytes); });
}

hipError_t hipMemset(void *to, int value, size_t bytes) {
  return api([&] { return set(to, value, bytes); });
}

hipError_t hipMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                            hipStream_t stream) {
  return in_stream(stream, [&] {
    return each_row(height,
                    [&](size_t y) { return set(static_cast<u8 *>(to) + y * pitch, value, width); });
  });
}

hipError_t hipMemset2D(void *to, size_t pitch, int value, size_t width, size_t height) {
  return hipMemset2DAsync(to, pitch, value, width, height, nullptr);
}
