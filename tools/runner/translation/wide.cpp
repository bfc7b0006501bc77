#include "translation/wide.h"

#include "machine/wave.h"

#include <llvm/ADT/APInt.h>
#include <llvm/IR/Instructions.h>

namespace runner {

using llvm::APInt;
using llvm::Instruction;

namespace {

APInt operand(const Wave &wave, const Op &op, unsigned lane, size_t which) {
  const size_t count = op.in.size() / 2;
  llvm::SmallVector<u64, 4> words;
  for (size_t i = 0; i < count; i++) words.push_back(wave[op.in[which * count + i]][lane]);
  return {static_cast<u32>(op.detail), words};
}

APInt compute(unsigned opcode, const APInt &a, const APInt &b) {
  switch (opcode) {
  case Instruction::Add: return a + b;
  case Instruction::Sub: return a - b;
  case Instruction::Mul: return a * b;
  case Instruction::Shl: return a.shl(b);
  case Instruction::LShr: return a.lshr(b);
  case Instruction::AShr: return a.ashr(b);
  case Instruction::UDiv: return b.isZero() ? ~b : a.udiv(b);
  case Instruction::SDiv: return b.isZero() ? ~b : a.sdiv(b);
  case Instruction::URem: return b.isZero() ? a : a.urem(b);
  default: assert(opcode == Instruction::SRem); return b.isZero() ? a : a.srem(b);
  }
}

} // namespace

void wide_arithmetic(Wave &wave, const Op &op) {
  wave.each_lane([&](unsigned lane) {
    const APInt result =
        compute(op.detail >> 32, operand(wave, op, lane, 0), operand(wave, op, lane, 1));
    for (size_t i = 0; i < op.out.size(); i++) wave[op.out[i]][lane] = result.getRawData()[i];
  });
}

void wide_comparison(Wave &wave, const Op &op) {
  wave.assign(op.out[0], [&](unsigned lane) {
    return llvm::ICmpInst::compare(operand(wave, op, lane, 0), operand(wave, op, lane, 1),
                                   static_cast<llvm::CmpInst::Predicate>(op.detail >> 32));
  });
}

} // namespace runner
