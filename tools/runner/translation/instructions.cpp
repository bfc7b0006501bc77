// LLVM's instructions, but for calls and control flow.
#include "translation/translator.h"
#include "translation/wide.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

namespace runner {

using llvm::dyn_cast;
using llvm::Instruction;

namespace {

bool is_wide(const llvm::Type *type) { return type->getScalarSizeInBits() > 64; }

// The elements of a vector of bits have no addresses.
void require_addresses(const llvm::Type *type) {
  if (type->isVectorTy() && type->getScalarSizeInBits() % 8)
    throw Lack{"the type " + printed(*type) + " in memory"};
}

Scalars joined(Scalars first, const Scalars &second) {
  llvm::append_range(first, second);
  return first;
}

// The product that AMD's instruction selection fuses with a sum, or null.
Instruction *fused_product(Instruction &sum) {
  if (!sum.hasAllowContract() || sum.getType()->getScalarType()->isBFloatTy()) return nullptr;
  Instruction *best = nullptr;
  for (llvm::Value *operand : sum.operands()) {
    auto *product = dyn_cast<Instruction>(operand);
    if (product && product->getOpcode() == Instruction::FMul && product->hasAllowContract() &&
        product->getParent() == sum.getParent() &&
        (!best || product->getNumUses() < best->getNumUses()))
      best = product;
  }
  return best;
}

} // namespace

Scalars Translator::arithmetic(Instruction &source) {
  llvm::Type *type = source.getType();
  std::vector<Scalars> in;
  for (llvm::Value *operand : source.operands()) in.push_back(value(operand));

  if (source.isBinaryOp() && !source.isBitwiseLogicOp() && is_wide(type)) {
    Scalars result = fresh(type);
    emit(wide_arithmetic, result, joined(in[0], in[1]),
         wide_detail(source.getOpcode(), type->getScalarSizeInBits()));
    return result;
  }
  const bool subtracts = source.getOpcode() == Instruction::FSub;
  if (subtracts || source.getOpcode() == Instruction::FAdd)
    if (Instruction *product = fused_product(source)) {
      const bool is_first = product == source.getOperand(0);
      in = {value(product->getOperand(0)), value(product->getOperand(1)), in[is_first ? 1 : 0]};
      Scalars &negated = in[is_first ? 2 : 0];
      if (subtracts) negated = apply_to_each("fneg", type, {negated});
      return apply_to_each("llvm.fma", type, in);
    }
  return apply_to_each(source.getOpcodeName(), type, in);
}

Scalars Translator::compare(llvm::CmpInst::Predicate predicate, llvm::Value *left,
                            llvm::Value *right) {
  llvm::Type *type = llvm::CmpInst::makeCmpResultType(left->getType());
  if (is_wide(left->getType())) {
    Scalars result = fresh(type);
    emit(wide_comparison, result, joined(value(left), value(right)),
         wide_detail(predicate, left->getType()->getScalarSizeInBits()));
    return result;
  }
  const std::string family = llvm::CmpInst::isIntPredicate(predicate) ? "icmp." : "fcmp.";
  return apply_to_each(family + llvm::CmpInst::getPredicateName(predicate).str(), type,
                       {value(left), value(right)});
}

// Cuts the bits of `from` into the elements of `type`, with zeros after them.
Scalars Translator::repack(const Scalars &from, llvm::Type *type) {
  Scalars result;
  unsigned start = 0;
  for (const Element &element : module_.elements(type)) {
    std::optional<Scalar> whole;
    unsigned at = 0;
    for (const Scalar &source : from) {
      if (at < start + element.bits && start < at + source.bits) {
        Scalar part{source.in, Kind::integer, 64};
        if (at != start)
          part = apply(at < start ? "lshr" : "shl", Kind::integer, element.bits,
                       {part, constant(at < start ? start - at : at - start)});
        else if (source.bits > element.bits)
          part = apply("trunc", Kind::integer, element.bits, {part});
        whole = whole ? apply("or", Kind::integer, element.bits, {*whole, part}) : part;
      }
      at += source.bits;
    }
    result.push_back({whole ? whole->in : constant(0).in, element.kind, element.bits});
    start += element.bits;
  }
  return result;
}

Scalar Translator::cast_address(Scalar address, Space from, Space to) {
  if (aperture_of(from)) return apply("to_flat", Kind::integer, 64, {address}, aperture_of(from));
  return aperture_of(to) ? apply("from_flat", Kind::integer, 32, {address}) : address;
}

Scalar Translator::flat(llvm::Value *pointer) {
  return cast_address(value(pointer)[0], space_of(pointer->getType()), Space::flat);
}

Scalars Translator::cast(llvm::CastInst &source) {
  llvm::Type *type = source.getType();
  Scalars from = value(source.getOperand(0));
  const unsigned opcode = source.getOpcode();
  if (opcode == Instruction::BitCast) return repack(from, type);

  if (is_wide(type) || is_wide(source.getSrcTy())) {
    if (opcode == Instruction::SExt) {
      from.back() = apply("sext", Kind::integer, 64, {from.back()});
      from.resize(module_.elements(type).size(), apply("ashr", {from.back(), constant(63)}));
    } else if (type->isFloatingPointTy() || source.getSrcTy()->isFloatingPointTy()) {
      throw Lack{"a conversion between a float and an integer of more than 64 bits"};
    }
    return repack(from, type);
  }

  Scalars result;
  for (const auto [scalar, to] : llvm::zip_equal(from, module_.elements(type))) switch (opcode) {
    case Instruction::AddrSpaceCast:
      result.push_back(cast_address(scalar, space_of(source.getSrcTy()), space_of(type)));
      break;
    case Instruction::FPExt:
    case Instruction::FPTrunc:
      result.push_back(
          apply("narrow", to.kind, to.bits, {apply("widen", Kind::dual, 64, {scalar})}));
      break;
    case Instruction::ZExt:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr: result.push_back(repack({scalar}, type->getScalarType())[0]); break;
    default: result.push_back(apply(source.getOpcodeName(), to.kind, to.bits, {scalar}));
    }
  return result;
}

Scalars Translator::element_address(llvm::GetElementPtrInst &source) {
  Scalars addresses = value(source.getPointerOperand());
  addresses.resize(module_.elements(source.getType()).size(), Scalar{addresses[0]});
  u64 offset = 0;
  for (auto step = llvm::gep_type_begin(source); step != llvm::gep_type_end(source); ++step) {
    if (llvm::StructType *structure = step.getStructTypeOrNull()) {
      const u64 field =
          llvm::cast<llvm::Constant>(step.getOperand())->getUniqueInteger().getZExtValue();
      offset += module_.layout().getStructLayout(structure)->getElementOffset(field);
      continue;
    }
    const u64 stride = step.getSequentialElementStride(module_.layout());
    const auto *fixed = dyn_cast<llvm::ConstantInt>(step.getOperand());
    if (fixed) {
      offset += fixed->getSExtValue() * stride;
      continue;
    }
    const Scalars indices = value(step.getOperand());
    for (const auto [i, address] : llvm::enumerate(addresses))
      address = apply("index", Kind::integer, address.bits,
                      {indices[indices.size() > 1 ? i : 0], address}, stride);
  }
  for (Scalar &address : addresses)
    if (offset) address = apply("add", {address, constant(offset)});
  return addresses;
}

// extractelement and insertelement.
Scalars Translator::vector_element(Instruction &source) {
  Scalars vector = value(source.getOperand(0));
  const bool inserts = source.getOpcode() == Instruction::InsertElement;
  llvm::Value *index = source.getOperand(inserts ? 2 : 1);
  if (const auto *fixed = dyn_cast<llvm::ConstantInt>(index)) {
    Scalar &chosen = vector[fixed->getZExtValue() % vector.size()];
    if (!inserts) return {chosen};
    chosen = value(source.getOperand(1))[0];
    return vector;
  }
  Scalar found = vector[0];
  for (const auto [i, each] : llvm::enumerate(vector)) {
    const Scalar is_chosen = apply("icmp.eq", Kind::integer, 1, {value(index)[0], constant(i)});
    if (inserts)
      each =
          apply("select", each.kind, each.bits, {is_chosen, value(source.getOperand(1))[0], each});
    else
      found = apply("select", each.kind, each.bits, {is_chosen, each, found});
  }
  return inserts ? vector : Scalars{found};
}

// extractvalue and insertvalue.
Scalars Translator::member(Instruction &source, llvm::ArrayRef<unsigned> indices) {
  Scalars aggregate = value(source.getOperand(0));
  llvm::Type *type = source.getOperand(0)->getType();
  auto first = aggregate.begin();
  for (const unsigned index : indices) {
    for (unsigned before = 0; before < index; before++)
      first += std::ssize(module_.elements(llvm::ExtractValueInst::getIndexedType(type, before)));
    type = llvm::ExtractValueInst::getIndexedType(type, index);
  }
  if (source.getOpcode() == Instruction::ExtractValue)
    return {first, first + std::ssize(module_.elements(type))};
  llvm::copy(value(source.getOperand(1)), first);
  return aggregate;
}

Scalar Translator::stack_slot(u64 bytes, llvm::Align alignment) {
  const u64 offset = align_up(target_.stack_bytes, alignment.value());
  target_.stack_bytes = offset + bytes;
  return apply("alloca", Kind::integer, 32, {}, offset);
}

Scalars Translator::load(llvm::Type *type, Scalar address, Space space, u64 offset) {
  require_addresses(type);
  Scalars result = fresh(type);
  for (const auto [scalar, element] : llvm::zip_equal(result, module_.elements(type)))
    emit(load_handler(space, (element.bits + 7) / 8), {scalar}, {address}, offset + element.offset);
  return result;
}

void Translator::store(llvm::StoreInst &source) {
  llvm::Type *type = source.getValueOperand()->getType();
  require_addresses(type);
  const Scalar address = value(source.getPointerOperand())[0];
  const Space space = space_of(source.getPointerOperandType());
  for (const auto [scalar, element] :
       llvm::zip_equal(value(source.getValueOperand()), module_.elements(type))) {
    emit(store_handler(space, (element.bits + 7) / 8), {}, {address, scalar}, element.offset);
    block_->ops.back().out_bits = element.bits;
  }
}

Scalars Translator::atomic(Instruction &source) {
  const Scalar address = flat(source.getOperand(0));
  llvm::Type *type = source.getOperand(1)->getType();
  if (is_wide(type)) throw Lack{"an atomic operation on " + printed(*type)};
  const Scalars operand = value(source.getOperand(1));
  if (const auto *change = dyn_cast<llvm::AtomicRMWInst>(&source)) {
    const std::string name =
        "atomicrmw." + llvm::AtomicRMWInst::getOperationName(change->getOperation()).str();
    Scalars old;
    for (const auto [scalar, element] : llvm::zip_equal(operand, module_.elements(type)))
      old.push_back(apply(name, {scalar, apply("add", {address, constant(element.offset)})}));
    return old;
  }
  const Scalar old = apply("cmpxchg", {operand[0], value(source.getOperand(2))[0], address});
  return {old, apply("icmp.eq", Kind::integer, 1, {old, operand[0]})};
}

Scalars Translator::instruction(Instruction &source) {
  if (source.isBinaryOp() || source.isUnaryOp()) return arithmetic(source);
  if (auto *conversion = dyn_cast<llvm::CastInst>(&source)) return cast(*conversion);
  switch (source.getOpcode()) {
  case Instruction::Select: return arithmetic(source);
  case Instruction::ICmp:
  case Instruction::FCmp:
    return compare(llvm::cast<llvm::CmpInst>(source).getPredicate(), source.getOperand(0),
                   source.getOperand(1));
  case Instruction::Freeze: return value(source.getOperand(0));
  case Instruction::GetElementPtr:
    return element_address(llvm::cast<llvm::GetElementPtrInst>(source));
  case Instruction::ExtractElement:
  case Instruction::InsertElement: return vector_element(source);
  case Instruction::ShuffleVector: {
    const Scalars both = joined(value(source.getOperand(0)), value(source.getOperand(1)));
    Scalars result;
    for (const int index : llvm::cast<llvm::ShuffleVectorInst>(source).getShuffleMask())
      result.push_back(both[std::max(index, 0)]);
    return result;
  }
  case Instruction::ExtractValue:
    return member(source, llvm::cast<llvm::ExtractValueInst>(source).getIndices());
  case Instruction::InsertValue:
    return member(source, llvm::cast<llvm::InsertValueInst>(source).getIndices());
  case Instruction::Alloca: {
    const auto &slot = llvm::cast<llvm::AllocaInst>(source);
    const auto bytes = slot.getAllocationSize(module_.layout());
    if (!bytes) throw Lack{"an array on the stack whose size varies"};
    return {stack_slot(*bytes, slot.getAlign())};
  }
  case Instruction::Load:
    return load(source.getType(), value(source.getOperand(0))[0],
                space_of(source.getOperand(0)->getType()));
  case Instruction::Store: store(llvm::cast<llvm::StoreInst>(source)); return {};
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg: return atomic(source);
  case Instruction::Fence: return {}; // every op sees all that came before it
  case Instruction::Call: return call(llvm::cast<llvm::CallInst>(source));
  case Instruction::Unreachable:
    emit(find_operation("unreachable")->handlers[0], {}, {});
    return {};
  default: throw Lack{std::string("the instruction ") + source.getOpcodeName()};
  }
}

} // namespace runner
