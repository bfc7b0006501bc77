#include "machine/memory.h"

#include <cassert>
#include <cstring>
#include <sys/mman.h>

namespace runner {

namespace {
constexpr u64 page = 4096;
}

void *Memory::allocate(u64 size, Origin origin) {
  // The spare page makes an overrun fault before it reaches a neighbour.
  const u64 reach = align_up(size ? size : 1, page);
  void *start =
      mmap(nullptr, reach + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  if (origin != Origin::internal) std::memset(start, dirt, reach);
  const auto address = reinterpret_cast<u64>(start);
  allocations_[address] = {address, size, origin, reach};
  used_ += reach;
  return start;
}

bool Memory::adopt(void *start, u64 size) {
  const auto address = reinterpret_cast<u64>(start);
  const auto next = allocations_.lower_bound(address);
  if (find(address) || (next != allocations_.end() && next->first - address < size)) return false;
  allocations_[address] = {address, size, Origin::registered, size};
  return true;
}

void Memory::release(const void *start) {
  const auto found = allocations_.find(reinterpret_cast<u64>(start));
  assert(found != allocations_.end());
  if (found->second.origin != Origin::registered) {
    munmap(const_cast<void *>(start), found->second.reach + page);
    used_ -= found->second.reach;
  }
  allocations_.erase(found);
}

const Allocation *Memory::find(u64 address) const {
  auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return nullptr;
  const Allocation &before = (--after)->second;
  return address - before.start < before.reach ? &before : nullptr;
}

} // namespace runner
