// Device code in the form that a wavefront runs. It knows nothing of LLVM.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace runner {

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using i64 = int64_t;

// One bit for each lane.
using Mask = u64;

// A register holds one scalar for each lane, as its bits, extended with zeros to 64. A vector or an
// aggregate takes a register for each element, and a wider integer one for each 64 bits.
using Register = u32;

// AMD's numbers for the address spaces. Constant memory counts as global.
enum class Space : u8 { flat = 0, global = 1, shared = 3, scratch = 5 };

constexpr u64 low_bits(unsigned count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }
constexpr u64 align_up(u64 value, u64 step) { return (value + step - 1) / step * step; }

// `bits` is from 1 to 64.
constexpr i64 sign_extend(u64 value, unsigned bits) {
  return static_cast<i64>(value << (64 - bits)) >> (64 - bits);
}

struct Wave;
struct Op;
using Handler = void (*)(Wave &, const Op &);

// One step of a wavefront. It writes the active lanes of `out`, which shares no register with `in`.
struct Op {
  Handler run = nullptr;
  std::vector<Register> out, in;
  u64 detail = 0;       // what the handler says it is
  unsigned in_bits = 0; // the width of in[0]
  unsigned out_bits = 0;
  const std::string *place = nullptr; // "FILE:LINE", if the program has debug information
};

struct Move {
  Register to, from;
};

// The moves, in their order, give the phis of `block` their values.
struct Edge {
  u32 block = 0;
  std::vector<Move> moves;
};

constexpr u32 no_block = ~u32{0};

struct Block {
  std::vector<Op> ops;     // the last one leaves the block
  std::vector<Edge> edges; // with two, the first is for a true condition
  u32 join = no_block;     // where lanes that part here meet again: the immediate post-dominator
};

// Keeps registers on the boundaries of cache lines.
struct alignas(64) Line {
  u64 lanes[8];
  bool operator==(const Line &) const = default;
};
using RegisterFile = std::vector<Line>;

struct Constant {
  Register in;
  u64 value;
};

// A pointer to a device function is the address of one of these.
struct Function {
  std::function<void(Function &)> translate; // fills in the rest, before the first call
  std::vector<Block> blocks;                 // the first is the entry
  std::vector<Register> parameters;          // a kernel loads its own from the argument segment
  std::vector<Constant> constants;
  u32 register_count = 0;
  u32 stack_bytes = 0;
  std::vector<RegisterFile> spare_files; // of finished calls, with the constants in place
};

struct Kernel {
  struct Parameter {
    u32 offset, size;
  };

  std::string name; // demangled
  Function *function = nullptr;
  std::vector<Parameter> parameters; // in the argument segment
  u32 argument_bytes = 0;
  u32 shared_bytes = 0; // static; dynamic shared memory starts here
  u32 max_threads = 0;
  u32 shared_table_row = 0; // by which the functions that it calls find its shared variables
};

} // namespace runner
