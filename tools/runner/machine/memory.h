// The memory that kernels can reach. A global address is the same on the host and the device.
#pragma once

#include "machine/code.h"

#include <map>

namespace runner {

// What memory holds before it is written: negative and large, as an integer and as a float.
constexpr u8 dirt = 0xcd;

// The upper halves of flat addresses into shared and scratch memory. No process has such addresses.
constexpr u64 shared_aperture = 0x1000000, scratch_aperture = 0x2000000;

enum class Origin : u8 { device, managed, pinned, registered, internal };

struct Allocation {
  u64 start = 0, size = 0;
  Origin origin = Origin::internal;
  u64 reach = 0; // the size up to the end of its last page: a GPU faults only beyond that

  bool holds(u64 address, u64 bytes) const {
    return address - start <= size && bytes <= size - (address - start);
  }
};

class Memory {
public:
  // Device memory is dirty, and internal memory zero. Returns null if there is no room.
  void *allocate(u64 size, Origin origin);

  // Lets kernels reach the program's own memory. Returns false if they could already.
  bool adopt(void *start, u64 size);

  // Takes the start of an allocation. Adopted memory stays the program's.
  void release(const void *start);

  // The allocation within whose reach the address is, or null.
  const Allocation *find(u64 address) const;
  const Allocation *find(const void *address) const { return find(reinterpret_cast<u64>(address)); }

  u64 used() const { return used_; }

private:
  std::map<u64, Allocation> allocations_;
  u64 used_ = 0;
};

} // namespace runner
