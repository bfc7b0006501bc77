// An LLVM module's types, constants and variables, in the machine's terms.
#pragma once

#include "machine/device.h"
#include "operations/operations.h"

#include <llvm/IR/Module.h>

#include <set>

namespace runner {

// Thrown for what cannot be translated. `what` is a noun, as in "the instruction switch".
struct Lack {
  std::string what;
};

// The part of a value that one register holds.
struct Element {
  Kind kind;
  unsigned bits;
  u64 offset; // in memory, in bytes
};

// A kernel's shared variables. The back end has placed those that other functions use.
struct SharedLayout {
  std::map<const llvm::GlobalVariable *, u32> offsets;
  u32 bytes = 0;
};

class Module {
public:
  Module(Device &device, std::string_view bitcode);

  llvm::Module &ir() { return *ir_; }
  const llvm::DataLayout &layout() const { return ir_->getDataLayout(); }

  std::vector<Element> elements(llvm::Type *type) const;

  // The value of each element. `user` is the function that it is in, or null.
  std::vector<u64> evaluate(llvm::Constant *constant, llvm::Function *user);

  // These give a variable its memory, and a function its handle, when first asked.
  u8 *storage(llvm::GlobalVariable &variable);
  Function &function(llvm::Function &source);

  const SharedLayout &shared_layout(llvm::Function &kernel);
  std::vector<Kernel::Parameter> parameters(const llvm::Function &kernel) const;

  // A copy that lives as long as the module.
  const std::string *keep(std::string text) { return &*texts_.insert(std::move(text)).first; }

private:
  u64 evaluate_scalar(llvm::Constant *constant, llvm::Function *user);
  u64 shared_offset(llvm::GlobalVariable &variable, llvm::Function *user);

  Device &device_;
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> ir_;
  std::map<const llvm::GlobalVariable *, u8 *> storage_;
  std::map<const llvm::Function *, Function> functions_;
  std::map<const llvm::Function *, SharedLayout> shared_layouts_;
  std::set<std::string> texts_;
};

// Throws Lack for an address space such as that of buffer resources.
Space space_of(const llvm::Type *pointer);

// The upper half of the flat addresses into a space, or 0 if its addresses are flat already.
u64 aperture_of(Space space);

template <class Printable> std::string printed(const Printable &printable) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  printable.print(stream);
  return text;
}

} // namespace runner
