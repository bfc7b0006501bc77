// Integers of more than 64 bits, which are rare enough to be left to LLVM's own arithmetic.
#pragma once

#include "machine/code.h"

namespace runner {

// The `detail` of these ops: LLVM's opcode or predicate, and the operands' width.
constexpr u64 wide_detail(unsigned operation, unsigned bits) { return u64{operation} << 32 | bits; }

// They take the registers of one operand, and then those of the other.
void wide_arithmetic(Wave &wave, const Op &op);
void wide_comparison(Wave &wave, const Op &op);

} // namespace runner
