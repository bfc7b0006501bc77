// Calls of functions, of intrinsics and of inline assembly.
#include "machine/wave.h"
#include "translation/translator.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace runner {

namespace ids = llvm::Intrinsic;

namespace {

// Hints, and waits for what is never pending here.
bool does_nothing(const llvm::CallInst &call) {
  switch (call.getIntrinsicID()) {
  case ids::assume:
  case ids::donothing:
  case ids::experimental_noalias_scope_decl:
  case ids::lifetime_end:
  case ids::lifetime_start:
  case ids::prefetch:
  case ids::sideeffect:
  case ids::debugtrap: // with no debugger
  case ids::amdgcn_iglp_opt:
  case ids::amdgcn_s_barrier_signal: // the wait that follows it is the whole barrier
  case ids::amdgcn_s_nop:
  case ids::amdgcn_s_sendmsg:
  case ids::amdgcn_s_setprio:
  case ids::amdgcn_s_waitcnt:
  case ids::amdgcn_sched_barrier:
  case ids::amdgcn_sched_group_barrier:
  case ids::amdgcn_wave_barrier: return true;
  default: return false;
  }
}

bool does_nothing(llvm::StringRef assembly) {
  return llvm::all_of(llvm::split(assembly, '\n'), [](llvm::StringRef line) {
    line = line.split(';').first.trim();
    return line.empty() || line.starts_with("s_waitcnt") || line.starts_with("s_nop");
  });
}

} // namespace

// Assembly that does nothing hides a value from the optimiser, or waits.
Scalars Translator::assembly(llvm::CallInst &source) {
  const auto &code = *llvm::cast<llvm::InlineAsm>(source.getCalledOperand());
  const Lack lack{"the assembly \"" + code.getAsmString().str() + "\""};
  if (!does_nothing(code.getAsmString())) throw Lack{lack};
  const llvm::InlineAsm::ConstraintInfoVector constraints = code.ParseConstraints();
  const auto outputs = llvm::count_if(constraints, [](const auto &each) {
    return !each.hasArg() && each.Type == llvm::InlineAsm::isOutput;
  });
  Scalars result;
  for (const auto &output : llvm::ArrayRef(constraints).take_front(outputs)) {
    if (!output.hasMatchingInput()) throw Lack{lack};
    llvm::append_range(result, value(source.getArgOperand(output.MatchingInput - outputs)));
  }
  return result;
}

// Looks an intrinsic up by its name without types.
Scalars Translator::by_table(const std::string &name, llvm::CallInst &source) {
  const Operation *operation = find_operation(name);
  const auto *members = llvm::dyn_cast<llvm::StructType>(source.getType());
  const bool has_wide_operand = llvm::any_of(source.args(), [](const llvm::Value *argument) {
    return argument->getType()->getScalarSizeInBits() > 64;
  });
  if (has_wide_operand || !(operation || (members && find_operation(name + ".0"))))
    throw Lack{"the intrinsic " + source.getCalledFunction()->getName().str()};

  std::vector<Scalars> in;
  for (llvm::Value *argument : source.args()) in.push_back(value(argument));
  Scalars result;
  if (!operation) {
    for (const auto [i, type] : llvm::enumerate(members->elements()))
      llvm::append_range(result, apply_to_each(name + "." + std::to_string(i), type, in));
  } else if (operation->is_whole || source.getType()->isVoidTy()) {
    Scalars all;
    for (const Scalars &each : in) llvm::append_range(all, each);
    result = fresh(source.getType());
    emit(operation->handlers[0], result, all);
  } else {
    result = apply_to_each(name, source.getType(), in);
  }
  return result;
}

// llvm.vector.reduce.NAME, which for fadd and fmul has a first value before the vector.
Scalars Translator::reduction(llvm::StringRef name, llvm::CallInst &source) {
  const std::string step = name == "fmin" || name == "fmax"
                               ? "llvm." + name.drop_front().str() + "num"
                           : find_operation(name) ? name.str()
                                                  : "llvm." + name.str();
  std::optional<Scalar> result;
  for (llvm::Value *argument : source.args())
    for (const Scalar &each : value(argument))
      result = result ? apply(step, {*result, each}) : each;
  return {result.value_or(constant(0))};
}

Scalars Translator::intrinsic(llvm::CallInst &source) {
  if (does_nothing(source)) return {};
  const auto argument = [&](unsigned i) { return source.getArgOperand(i); };
  llvm::StringRef name = ids::getBaseName(source.getIntrinsicID());
  if (name.consume_front("llvm.vector.reduce.")) return reduction(name, source);

  if (llvm::isa<llvm::MemIntrinsic>(source) && find_operation(name)) {
    const bool copies = llvm::isa<llvm::MemTransferInst>(source);
    emit(find_operation(name)->handlers[0], {},
         {flat(argument(0)), copies ? flat(argument(1)) : value(argument(1))[0],
          value(argument(2))[0]});
    return {};
  }

  const unsigned bits = source.getType()->getScalarSizeInBits();
  switch (source.getIntrinsicID()) {
  case ids::arithmetic_fence:
  case ids::expect:
  case ids::launder_invariant_group:
  case ids::strip_invariant_group: return value(argument(0));
  case ids::amdgcn_addrspacecast_nonnull:
    return {cast_address(value(argument(0))[0], space_of(argument(0)->getType()),
                         space_of(source.getType()))};
  case ids::amdgcn_icmp:
  case ids::amdgcn_fcmp: {
    const auto predicate = static_cast<llvm::CmpInst::Predicate>(
        llvm::cast<llvm::ConstantInt>(argument(2))->getZExtValue());
    return {apply("llvm.amdgcn.ballot", Kind::integer, bits,
                  compare(predicate, argument(0), argument(1)))};
  }
  case ids::read_register: {
    const auto *node =
        llvm::cast<llvm::MDNode>(llvm::cast<llvm::MetadataAsValue>(argument(0))->getMetadata());
    const llvm::StringRef which = llvm::cast<llvm::MDString>(node->getOperand(0))->getString();
    if (!which.starts_with("exec")) throw Lack{"the register " + which.str()};
    return {apply("exec", Kind::integer, bits, {}, which == "exec_hi" ? 32 : 0)};
  }
  default: return by_table(name.str(), source);
  }
}

Scalars Translator::call(llvm::CallInst &source) {
  if (source.isInlineAsm()) return assembly(source);
  if (source.getIntrinsicID() != ids::not_intrinsic) return intrinsic(source);

  Scalars in = value(source.getCalledOperand());
  for (const llvm::Use &argument : source.args()) {
    llvm::Type *copied = source.getParamByValType(argument.getOperandNo());
    if (!copied) {
      llvm::append_range(in, value(argument));
      continue;
    }
    const u64 bytes = module_.layout().getTypeAllocSize(copied);
    in.push_back(stack_slot(bytes, llvm::Align(16)));
    emit(find_operation("llvm.memcpy")->handlers[0], {},
         {cast_address(in.back(), Space::scratch, Space::flat), flat(argument), constant(bytes)});
  }
  Scalars result = fresh(source.getType());
  emit(Wave::call, result, in);
  return result;
}

} // namespace runner
