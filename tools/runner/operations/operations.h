// What LLVM's instructions and intrinsics do on an AMD GPU, looked up by name.
#pragma once

#include "machine/code.h"

#include <array>
#include <map>
#include <string_view>

namespace runner {

// How a register's bits are read. A pointer is an integer.
enum class Kind : u8 { integer, half, bfloat, single, dual };

struct Operation {
  // By the kind of the first operand. Where one is null, the handler for integers serves.
  std::array<Handler, 5> handlers{};

  // Most operations are repeated for each element of a vector. One that is whole runs once, and
  // gets the registers of all elements of its operands and of its result, in their order.
  bool is_whole = false;

  Operation(Handler handler) : handlers{handler} {}
  Operation(const std::array<Handler, 5> &handlers) : handlers(handlers) {}
};

inline Operation whole(Handler handler) {
  Operation operation(handler);
  operation.is_whole = true;
  return operation;
}

// The names are LLVM's: "add", "icmp.slt", or "llvm.fma" with no types after it. An intrinsic that
// returns a structure has an operation for each member, as in "llvm.frexp.0".
using Operations = std::map<std::string_view, Operation>;

Operations integer_operations();
Operations float_operations();
Operations lane_operations();
Operations matrix_operations();
Operations memory_operations();
Operations system_operations();

// Returns null for what the runner lacks.
const Operation *find_operation(std::string_view name);

// These take an address, to which they add `detail`, and for a store then the value.
// `bytes` is from 1 to 8.
Handler load_handler(Space space, unsigned bytes);
Handler store_handler(Space space, unsigned bytes);

// Ends the program. `detail` is the address of a std::string that says what the runner lacks.
void report_lack(Wave &wave, const Op &op);

} // namespace runner
