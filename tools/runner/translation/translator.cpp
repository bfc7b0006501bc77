#include "translation/translator.h"

#include "machine/wave.h"
#include "translation/registers.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>

namespace runner {

namespace {

// The operations whose floats the GPU flushes to zero, in a function that asks for that.
bool is_flushing(std::string_view name) {
  constexpr std::string_view names[] = {"fadd",
                                        "fsub",
                                        "fmul",
                                        "fdiv",
                                        "llvm.fma",
                                        "llvm.fmuladd",
                                        "llvm.sqrt",
                                        "llvm.minnum",
                                        "llvm.maxnum",
                                        "llvm.ldexp",
                                        "narrow",
                                        "widen",
                                        "llvm.canonicalize"};
  return name.starts_with("fcmp") || llvm::is_contained(names, name);
}

} // namespace

void translate(Module &module, llvm::Function &source, Function &target) {
  Translator(module, source, target).run();
  share_registers(target);
}

Translator::Translator(Module &module, llvm::Function &source, Function &target)
    : module_(module), source_(source), target_(target),
      flushes_floats_(source.getDenormalMode(llvm::APFloat::IEEEsingle()).outputsAreZero()) {}

Scalars Translator::fresh(llvm::Type *type) {
  Scalars result;
  for (const Element &element : module_.elements(type))
    result.push_back(fresh(element.kind, element.bits));
  return result;
}

Scalar Translator::constant(u64 value, unsigned bits) {
  value &= low_bits(bits);
  const auto [found, is_new] = constants_.try_emplace(value, target_.register_count);
  if (is_new) target_.constants.push_back({target_.register_count++, value});
  return {found->second, Kind::integer, bits};
}

Scalars Translator::value(llvm::Value *value) {
  if (auto *source = llvm::dyn_cast<llvm::Constant>(value)) {
    Scalars result;
    for (const auto [element, bits] :
         llvm::zip_equal(module_.elements(source->getType()), module_.evaluate(source, &source_)))
      result.push_back({constant(bits).in, element.kind, element.bits});
    return result;
  }
  // With no registers yet, it is a phi, or else what defines it ends the program.
  if (!values_.contains(value)) values_[value] = fresh(value->getType());
  return values_[value];
}

void Translator::emit(Handler handler, const Scalars &out, const Scalars &in, u64 detail) {
  Op &op = block_->ops.emplace_back();
  op.run = handler;
  for (const Scalar &each : out) op.out.push_back(each.in);
  for (const Scalar &each : in) op.in.push_back(each.in);
  op.detail = detail;
  op.in_bits = in.empty() ? 0 : in.front().bits;
  op.out_bits = out.empty() ? 0 : out.front().bits;
  op.place = place_;
}

// Emits an operation with one result, of the kind and the width given.
Scalar Translator::apply(std::string_view name, Kind kind, unsigned bits, const Scalars &in,
                         u64 detail) {
  const Operation *operation = find_operation(name);
  const bool goes_by_result = in.empty() || in[0].kind == Kind::integer || name == "narrow";
  const auto chosen = static_cast<size_t>(goes_by_result ? kind : in[0].kind);
  if (!operation || !(operation->handlers[chosen] || operation->handlers[0]))
    throw Lack{"the operation " + std::string(name)};

  const auto flushed = [&](const Scalar &scalar) {
    const bool flushes = flushes_floats_ && scalar.kind == Kind::single && is_flushing(name);
    return flushes ? apply("flush", {scalar}) : scalar;
  };
  Scalars operands;
  for (const Scalar &each : in) operands.push_back(flushed(each));
  const Scalar result = fresh(kind, bits);
  emit(operation->handlers[operation->handlers[chosen] ? chosen : 0], {result}, operands, detail);
  return flushed(result);
}

// The result is of the first operand's type.
Scalar Translator::apply(std::string_view name, const Scalars &in) {
  return apply(name, in[0].kind, in[0].bits, in);
}

// Repeats an operation for each element of `type`. An operand of one element goes to each.
Scalars Translator::apply_to_each(std::string_view name, llvm::Type *type,
                                  const std::vector<Scalars> &in) {
  Scalars result;
  for (const Element &element : module_.elements(type)) {
    Scalars operands;
    for (const Scalars &each : in) operands.push_back(each[each.size() > 1 ? result.size() : 0]);
    result.push_back(apply(name, element.kind, element.bits, operands));
  }
  return result;
}

void Translator::take_parameters() {
  if (!is_kernel(source_)) {
    for (llvm::Argument &argument : source_.args())
      for (const Scalar &each : value(&argument)) target_.parameters.push_back(each.in);
    return;
  }
  // The back end has turned most uses into loads like these.
  for (const auto [argument, place] :
       llvm::zip_equal(source_.args(), module_.parameters(source_))) {
    if (argument.use_empty()) continue;
    const Scalar segment = apply("llvm.amdgcn.kernarg.segment.ptr", Kind::integer, 64, {});
    Scalars loaded = argument.hasByRefAttr()
                         ? Scalars{apply("add", {segment, constant(place.offset)})}
                         : load(argument.getType(), segment, Space::global, place.offset);
    values_[&argument] = std::move(loaded);
  }
}

Edge Translator::edge(llvm::BasicBlock &from, llvm::BasicBlock &to) {
  std::vector<Move> moves;
  for (llvm::PHINode &phi : to.phis()) {
    llvm::Value *incoming = phi.getIncomingValueForBlock(&from);
    if (llvm::isa<llvm::UndefValue>(incoming)) continue;
    for (const auto [target, source] : llvm::zip_equal(value(&phi), value(incoming)))
      if (target.in != source.in) moves.push_back({target.in, source.in});
  }
  return {block_numbers_.at(&to), in_sequence(moves, target_.register_count)};
}

void Translator::translate_block(llvm::BasicBlock &block) {
  if (block.isEntryBlock()) take_parameters();
  for (llvm::Instruction &each : block) {
    if (llvm::isa<llvm::PHINode>(each)) continue;
    if (const llvm::DILocation *location = each.getDebugLoc().get())
      place_ =
          module_.keep(location->getFilename().str() + ":" + std::to_string(location->getLine()));

    if (auto *branch = llvm::dyn_cast<llvm::BranchInst>(&each)) {
      for (unsigned i = 0; i < branch->getNumSuccessors(); i++)
        block_->edges.push_back(edge(block, *branch->getSuccessor(i)));
      if (branch->isConditional())
        emit(Wave::branch, {}, value(branch->getCondition()));
      else
        emit(Wave::jump, {}, {});
    } else if (auto *leave = llvm::dyn_cast<llvm::ReturnInst>(&each)) {
      emit(Wave::leave, {}, leave->getReturnValue() ? value(leave->getReturnValue()) : Scalars{});
    } else {
      Scalars result = instruction(each);
      values_[&each] = std::move(result);
    }
  }
}

void Translator::run() {
  const llvm::ReversePostOrderTraversal<llvm::Function *> order(&source_);
  for (const llvm::BasicBlock *block : order) {
    block_numbers_[block] = target_.blocks.size();
    target_.blocks.emplace_back();
  }
  llvm::PostDomTreeBase<llvm::BasicBlock> post_dominators;
  post_dominators.recalculate(source_);

  for (llvm::BasicBlock *block : order) {
    block_ = &target_.blocks[block_numbers_.at(block)];
    if (const llvm::BasicBlock *join = post_dominators.getNode(block)->getIDom()->getBlock())
      block_->join = block_numbers_.at(join);
    try {
      translate_block(*block);
    } catch (const Lack &lack) {
      emit(report_lack, {}, {}, reinterpret_cast<u64>(module_.keep(lack.what)));
    }
  }
}

} // namespace runner
