// Loads, stores and atomics. Lanes take effect in their order, and each op for the whole wavefront
// before the next, so lanes all load before any stores.
#include "machine/dispatch.h"
#include "operations/formats.h"
#include "operations/lanewise.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace runner {

namespace {

[[noreturn, gnu::noinline]] void report_fault(const Wave &wave, u64 address) {
  char text[32];
  std::snprintf(text, sizeof text, "0x%lx", address);
  wave.fail(Failure::trap, std::string("has a memory fault: the GPU has no memory at ") + text);
}

// Finds where `bytes` bytes at a lane's address are.
template <Space space> class Locator {
public:
  Locator(Wave &wave, u64 bytes)
      : wave_(wave), bytes_(bytes), shared_(wave.group.shared.data()),
        shared_bytes_(wave.group.shared.size()) {}

  // Returns null beyond shared and scratch memory, where the hardware reads 0 and drops writes.
  [[gnu::always_inline]] u8 *operator()(size_t lane, u64 address) {
    const u64 offset = static_cast<u32>(address);
    if (space == Space::shared || (space == Space::flat && address >> 32 == shared_aperture))
      return offset + bytes_ <= shared_bytes_ ? shared_ + offset : nullptr;
    if (space == Space::scratch || (space == Space::flat && address >> 32 == scratch_aperture))
      return offset + bytes_ <= wave_.scratch_bytes
                 ? wave_.scratch.data() + lane * wave_.scratch_bytes + offset
                 : nullptr;
    if (address - start_ >= starts_) [[unlikely]] {
      const Allocation *found = wave_.dispatch.device.memory.find(address);
      if (!found || bytes_ > found->reach - (address - found->start)) report_fault(wave_, address);
      start_ = found->start;
      starts_ = found->reach - bytes_ + 1;
    }
    return std::bit_cast<u8 *>(address);
  }

private:
  Wave &wave_;
  const u64 bytes_;
  u8 *const shared_;
  const u64 shared_bytes_;
  u64 start_ = 0, starts_ = 0; // the addresses that are known to be good
};

u64 read(const u8 *place, unsigned bytes) {
  u64 value = 0;
  if (place) std::memcpy(&value, place, bytes);
  return value;
}

// Returns whether memory changed.
bool write(u8 *place, unsigned bytes, u64 value) {
  if (!place) return false;
  const u64 old = read(place, bytes);
  std::memcpy(place, &value, bytes);
  return old != value;
}

// A `size` of 0 stands for the rare sizes, which come from the op.
template <Space space, unsigned size> struct Load {
  static void run(Wave &wave, const Op &op) {
    const unsigned bytes = size ? size : (op.out_bits + 7) / 8;
    const u64 *addresses = wave[op.in[0]], offset = op.detail, mask = low_bits(op.out_bits);
    Locator<space> locate(wave, bytes);
    wave.assign(op.out[0], [&](size_t lane) __attribute__((always_inline)) {
      return read(locate(lane, addresses[lane] + offset), bytes) & mask;
    });
  }
};

template <Space space, unsigned size> struct Store {
  static void run(Wave &wave, const Op &op) {
    const unsigned bytes = size ? size : (op.out_bits + 7) / 8;
    const u64 *addresses = wave[op.in[0]], *values = wave[op.in[1]], offset = op.detail;
    Locator<space> locate(wave, bytes);
    bool has_changed = false;
    wave.each_lane([&](unsigned lane) {
      has_changed |= write(locate(lane, addresses[lane] + offset), bytes, values[lane]);
    });
    wave.dispatch.has_progress |= has_changed;
  }
};

template <template <Space, unsigned> class Access, Space space> Handler by_size(unsigned bytes) {
  switch (bytes) {
  case 1: return Access<space, 1>::run;
  case 2: return Access<space, 2>::run;
  case 4: return Access<space, 4>::run;
  case 8: return Access<space, 8>::run;
  default: return Access<space, 0>::run;
  }
}

template <template <Space, unsigned> class Access> Handler by_space(Space space, unsigned bytes) {
  switch (space) {
  case Space::global: return by_size<Access, Space::global>(bytes);
  case Space::shared: return by_size<Access, Space::shared>(bytes);
  case Space::scratch: return by_size<Access, Space::scratch>(bytes);
  default: return by_size<Access, Space::flat>(bytes);
  }
}

// Takes the operands, and then a flat address. Stores `Change{}(old, first, last, bits)` of the
// first and the last operand, and gives the old value.
template <class Change> void run_atomic(Wave &wave, const Op &op) {
  const unsigned bytes = op.out_bits / 8;
  Locator<Space::flat> locate(wave, bytes);
  wave.each_lane([&](unsigned lane) {
    u8 *place = locate(lane, wave[op.in.back()][lane]);
    const u64 old = wave[op.out[0]][lane] = read(place, bytes);
    const u64 value = Change{}(old, wave[op.in[0]][lane], wave[op.in.end()[-2]][lane], op.out_bits);
    wave.dispatch.has_progress |= write(place, bytes, value & low_bits(op.out_bits));
  });
}

template <class Change> Handler atomic(Change) { return run_atomic<Change>; }

template <class Format, class Change> struct OnNumbers {
  u64 operator()(u64 old, u64 value, u64, unsigned) const {
    return Format::write(Change{}(Format::read(old), Format::read(value)));
  }
};

template <class Change> Operation float_atomic(Change) {
  return std::array<Handler, 5>{
      nullptr, run_atomic<OnNumbers<Half, Change>>, run_atomic<OnNumbers<Bfloat, Change>>,
      run_atomic<OnNumbers<Single, Change>>, run_atomic<OnNumbers<Dual, Change>>};
}

// Takes flat addresses.
void copy_bytes(Wave &wave, const Op &op) {
  wave.each_lane([&](unsigned lane) {
    const u64 bytes = wave[op.in[2]][lane];
    if (!bytes) return;
    Locator<Space::flat> locate(wave, bytes);
    u8 *to = locate(lane, wave[op.in[0]][lane]);
    const u8 *from = locate(lane, wave[op.in[1]][lane]);
    if (!to || !from || std::memcmp(to, from, bytes) == 0) return;
    std::memmove(to, from, bytes);
    wave.dispatch.has_progress = true;
  });
}

void set_bytes(Wave &wave, const Op &op) {
  wave.each_lane([&](unsigned lane) {
    const u64 bytes = wave[op.in[2]][lane];
    u8 *to = bytes ? Locator<Space::flat>(wave, bytes)(lane, wave[op.in[0]][lane]) : nullptr;
    for (u64 i = 0; to && i < bytes; i++)
      wave.dispatch.has_progress |= write(to + i, 1, wave[op.in[1]][lane]);
  });
}

void stack_address(Wave &wave, const Op &op) {
  wave.fill(op.out[0], wave.frames.back().stack_start + op.detail);
}

} // namespace

Handler load_handler(Space space, unsigned bytes) { return by_space<Load>(space, bytes); }
Handler store_handler(Space space, unsigned bytes) { return by_space<Store>(space, bytes); }

// What an atomic stores, given `old` and the operand `a`, both `bits` wide.
#define STORES(...)                                                                                \
  atomic([]([[maybe_unused]] u64 old, u64 a, u64, [[maybe_unused]] unsigned bits) {                \
    return __VA_ARGS__;                                                                            \
  })

Operations memory_operations() {
  return {
      {"alloca", stack_address},
      {"llvm.memcpy", copy_bytes},
      {"llvm.memcpy.inline", copy_bytes},
      {"llvm.memmove", copy_bytes},
      {"llvm.memset", set_bytes},
      {"llvm.memset.inline", set_bytes},

      // In shared and scratch memory, the null pointer is all ones. `detail` is the aperture.
      {"to_flat", lanewise([](Shape s, u64 a) { return a == ~u32{0} ? 0 : s.detail << 32 | a; })},
      {"from_flat", lanewise([](Shape, u64 a) { return a ? a : ~u32{0}; })},
      {"llvm.amdgcn.is.shared", lanewise([](Shape, u64 a) { return a >> 32 == shared_aperture; })},
      {"llvm.amdgcn.is.private",
       lanewise([](Shape, u64 a) { return a >> 32 == scratch_aperture; })},

      {"cmpxchg", atomic([](u64 old, u64 a, u64 b, unsigned) { return old == a ? b : old; })},
      {"atomicrmw.xchg", STORES(a)},
      {"atomicrmw.add", STORES(old + a)},
      {"atomicrmw.sub", STORES(old - a)},
      {"atomicrmw.and", STORES(old & a)},
      {"atomicrmw.nand", STORES(~(old & a))},
      {"atomicrmw.or", STORES(old | a)},
      {"atomicrmw.xor", STORES(old ^ a)},
      {"atomicrmw.min", STORES(sign_extend(a, bits) < sign_extend(old, bits) ? a : old)},
      {"atomicrmw.max", STORES(sign_extend(a, bits) > sign_extend(old, bits) ? a : old)},
      {"atomicrmw.umin", STORES(std::min(old, a))},
      {"atomicrmw.umax", STORES(std::max(old, a))},
      {"atomicrmw.uinc_wrap", STORES(old >= a ? 0 : old + 1)},
      {"atomicrmw.udec_wrap", STORES(old == 0 || old > a ? a : old - 1)},
      {"atomicrmw.fadd", float_atomic([](auto old, auto a) { return old + a; })},
      {"atomicrmw.fsub", float_atomic([](auto old, auto a) { return old - a; })},
      {"atomicrmw.fmin", float_atomic([](auto old, auto a) { return smaller(old, a); })},
      {"atomicrmw.fmax", float_atomic([](auto old, auto a) { return larger(old, a); })},
  };
}

} // namespace runner
