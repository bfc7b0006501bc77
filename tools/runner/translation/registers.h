// Bookkeeping of registers that needs no LLVM.
#pragma once

#include "machine/code.h"

namespace runner {

// Moves that do one after another what these do at once. It may add to `register_count`.
std::vector<Move> in_sequence(const std::vector<Move> &moves, u32 &register_count);

// Lets values that live within one block take turns at a few registers, which then stay in the
// CPU's cache. Each register must be written by one op only, or else by moves.
void share_registers(Function &function);

} // namespace runner
