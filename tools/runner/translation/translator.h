// Turns one LLVM function into ops. What it cannot translate becomes an op that says so, which
// matters only if a wavefront gets there.
#pragma once

#include "translation/module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

namespace runner {

void translate(Module &module, llvm::Function &source, Function &target);

inline bool is_kernel(const llvm::Function &function) {
  return function.getCallingConv() == llvm::CallingConv::AMDGPU_KERNEL;
}

// A register, with the type of what it holds.
struct Scalar {
  Register in;
  Kind kind;
  unsigned bits;
};

// A value's elements. A value that only renames others' bits shares their registers.
using Scalars = std::vector<Scalar>;

class Translator {
public:
  Translator(Module &module, llvm::Function &source, Function &target);
  void run();

private:
  // translator.cpp: values, ops and control flow.
  Scalars fresh(llvm::Type *type);
  Scalar fresh(Kind kind, unsigned bits) { return {target_.register_count++, kind, bits}; }
  Scalar constant(u64 value, unsigned bits = 64);
  Scalars value(llvm::Value *value);
  void emit(Handler handler, const Scalars &out, const Scalars &in, u64 detail = 0);
  Scalar apply(std::string_view name, Kind kind, unsigned bits, const Scalars &in, u64 detail = 0);
  Scalar apply(std::string_view name, const Scalars &in);
  Scalars apply_to_each(std::string_view name, llvm::Type *type, const std::vector<Scalars> &in);
  void take_parameters();
  void translate_block(llvm::BasicBlock &block);
  Edge edge(llvm::BasicBlock &from, llvm::BasicBlock &to);

  // instructions.cpp
  Scalars instruction(llvm::Instruction &source);
  Scalars arithmetic(llvm::Instruction &source);
  Scalars compare(llvm::CmpInst::Predicate predicate, llvm::Value *left, llvm::Value *right);
  Scalars cast(llvm::CastInst &source);
  Scalars repack(const Scalars &from, llvm::Type *type);
  Scalar cast_address(Scalar address, Space from, Space to);
  Scalar flat(llvm::Value *pointer);
  Scalars element_address(llvm::GetElementPtrInst &source);
  Scalars vector_element(llvm::Instruction &source);
  Scalars member(llvm::Instruction &source, llvm::ArrayRef<unsigned> indices);
  Scalar stack_slot(u64 bytes, llvm::Align alignment);
  Scalars load(llvm::Type *type, Scalar address, Space space, u64 offset = 0);
  void store(llvm::StoreInst &source);
  Scalars atomic(llvm::Instruction &source);

  // calls.cpp
  Scalars call(llvm::CallInst &source);
  Scalars intrinsic(llvm::CallInst &source);
  Scalars by_table(const std::string &name, llvm::CallInst &source);
  Scalars reduction(llvm::StringRef name, llvm::CallInst &source);
  Scalars assembly(llvm::CallInst &source);

  Module &module_;
  llvm::Function &source_;
  Function &target_;
  const bool flushes_floats_;
  llvm::DenseMap<const llvm::Value *, Scalars> values_;
  llvm::DenseMap<const llvm::BasicBlock *, u32> block_numbers_;
  std::map<u64, Register> constants_;
  Block *block_ = nullptr;
  const std::string *place_ = nullptr;
};

} // namespace runner
