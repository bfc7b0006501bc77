#include "translation/module.h"

#include "machine/failure.h"
#include "translation/image.h"
#include "translation/translator.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Operator.h>

#include <bit>
#include <cstring>

namespace runner {

using llvm::dyn_cast;
using llvm::isa;

namespace {

constexpr u64 dirty_word = u64{0x0101010101010101} * dirt;

// One of the numbers of an attribute such as "1,1024".
u32 attribute_number(const llvm::Function &function, const char *name, bool is_last, u32 absent) {
  const auto [first, last] = function.getFnAttribute(name).getValueAsString().split(',');
  u32 number = 0;
  return (is_last ? last : first).getAsInteger(10, number) ? absent : number;
}

bool is_used_in(const llvm::Value &value, const llvm::Function &function) {
  return llvm::any_of(value.users(), [&](const llvm::User *user) {
    const auto *instruction = dyn_cast<llvm::Instruction>(user);
    return instruction ? instruction->getFunction() == &function
                       : !isa<llvm::GlobalValue>(user) && is_used_in(*user, function);
  });
}

u64 cast_address(u64 address, Space from, Space to) {
  if (aperture_of(from)) return address == ~u32{0} ? 0 : aperture_of(from) << 32 | address;
  return aperture_of(to) && !address ? ~u32{0} : address;
}

} // namespace

Space space_of(const llvm::Type *pointer) {
  switch (const unsigned number = pointer->getPointerAddressSpace()) {
  case 0: return Space::flat;
  case 1:
  case 4: return Space::global;
  case 3: return Space::shared;
  case 5: return Space::scratch;
  default: throw Lack{"the address space " + std::to_string(number)};
  }
}

u64 aperture_of(Space space) {
  return space == Space::shared ? shared_aperture : space == Space::scratch ? scratch_aperture : 0;
}

Module::Module(Device &device, std::string_view bitcode) : device_(device) {
  auto parsed = llvm::parseBitcodeFile(llvm::MemoryBufferRef(bitcode, "device code"), context_);
  if (!parsed)
    fail(Failure::lack, "cannot read the device code: " + llvm::toString(parsed.takeError()));
  ir_ = std::move(*parsed);
}

std::vector<Element> Module::elements(llvm::Type *type) const {
  if (type->isHalfTy()) return {{Kind::half, 16, 0}};
  if (type->isBFloatTy()) return {{Kind::bfloat, 16, 0}};
  if (type->isFloatTy()) return {{Kind::single, 32, 0}};
  if (type->isDoubleTy()) return {{Kind::dual, 64, 0}};

  std::vector<Element> result;
  const auto append = [&](const std::vector<Element> &member, u64 offset) {
    for (const Element &each : member)
      result.push_back({each.kind, each.bits, offset + each.offset});
  };
  if (type->isIntOrPtrTy()) {
    const unsigned bits = layout().getTypeSizeInBits(type);
    for (unsigned at = 0; at < bits; at += 64)
      result.push_back({Kind::integer, std::min(bits - at, 64U), at / 8});
  } else if (auto *vector = dyn_cast<llvm::FixedVectorType>(type)) {
    const std::vector<Element> member = elements(vector->getElementType());
    if (member.size() > 1) throw Lack{"the type " + printed(*type)};
    for (u64 i = 0; i < vector->getNumElements(); i++)
      append(member, i * layout().getTypeStoreSize(vector->getElementType()));
  } else if (auto *array = dyn_cast<llvm::ArrayType>(type)) {
    const std::vector<Element> member = elements(array->getElementType());
    for (u64 i = 0; i < array->getNumElements(); i++)
      append(member, i * layout().getTypeAllocSize(array->getElementType()));
  } else if (auto *structure = dyn_cast<llvm::StructType>(type)) {
    for (unsigned i = 0; i < structure->getNumElements(); i++)
      append(elements(structure->getElementType(i)),
             layout().getStructLayout(structure)->getElementOffset(i));
  } else if (!type->isVoidTy()) {
    throw Lack{"the type " + printed(*type)};
  }
  return result;
}

std::vector<u64> Module::evaluate(llvm::Constant *constant, llvm::Function *user) {
  llvm::Type *type = constant->getType();
  std::vector<u64> values;
  if (isa<llvm::UndefValue>(constant)) {
    for (const Element &element : elements(type))
      values.push_back(element.bits == 1 ? 0 : dirty_word & low_bits(element.bits));
  } else if (type->isAggregateType() || type->isVectorTy()) {
    for (unsigned i = 0; llvm::Constant *member = constant->getAggregateElement(i); i++) {
      llvm::append_range(values, evaluate(member, user));
      auto *vector = dyn_cast<llvm::FixedVectorType>(type);
      if (vector && i + 1 == vector->getNumElements()) break;
    }
    if (isa<llvm::ConstantExpr>(constant)) throw Lack{"the constant " + printed(*constant)};
  } else if (const auto *integer = dyn_cast<llvm::ConstantInt>(constant)) {
    values.assign(integer->getValue().getRawData(),
                  integer->getValue().getRawData() + integer->getValue().getNumWords());
  } else {
    values.push_back(evaluate_scalar(constant, user) & low_bits(elements(type).front().bits));
  }
  return values;
}

u64 Module::evaluate_scalar(llvm::Constant *constant, llvm::Function *user) {
  if (isa<llvm::ConstantPointerNull>(constant)) return 0;
  if (const auto *number = dyn_cast<llvm::ConstantFP>(constant))
    return number->getValueAPF().bitcastToAPInt().getZExtValue();
  if (auto *alias = dyn_cast<llvm::GlobalAlias>(constant))
    return evaluate_scalar(alias->getAliasee(), user);
  if (auto *source = dyn_cast<llvm::Function>(constant))
    return reinterpret_cast<u64>(&function(*source));
  if (auto *variable = dyn_cast<llvm::GlobalVariable>(constant))
    return space_of(variable->getType()) == Space::shared
               ? shared_offset(*variable, user)
               : reinterpret_cast<u64>(storage(*variable));

  if (auto *expression = dyn_cast<llvm::ConstantExpr>(constant)) {
    const auto operand = [&](unsigned i) { return evaluate(expression->getOperand(i), user)[0]; };
    llvm::Type *from = expression->getOperand(0)->getType();
    switch (expression->getOpcode()) {
    case llvm::Instruction::Add: return operand(0) + operand(1);
    case llvm::Instruction::Sub: return operand(0) - operand(1);
    case llvm::Instruction::Xor: return operand(0) ^ operand(1);
    case llvm::Instruction::Trunc:
    case llvm::Instruction::PtrToInt:
    case llvm::Instruction::IntToPtr: return operand(0);
    case llvm::Instruction::AddrSpaceCast:
      return cast_address(operand(0), space_of(from), space_of(expression->getType()));
    case llvm::Instruction::GetElementPtr: {
      llvm::APInt offset(layout().getIndexTypeSizeInBits(from), 0);
      if (llvm::cast<llvm::GEPOperator>(expression)->accumulateConstantOffset(layout(), offset))
        return operand(0) + offset.getSExtValue();
      break;
    }
    default: break;
    }
  }
  throw Lack{"the constant " + printed(*constant)};
}

u8 *Module::storage(llvm::GlobalVariable &variable) {
  if (const auto found = storage_.find(&variable); found != storage_.end()) return found->second;
  if (!variable.hasInitializer()) throw Lack{"the variable " + llvm::demangle(variable.getName())};
  const u64 size = layout().getTypeAllocSize(variable.getValueType());
  u8 *start = storage_[&variable] =
      static_cast<u8 *>(device_.memory.allocate(size, Origin::internal));
  llvm::Constant *initializer = variable.getInitializer();
  if (initializer->isNullValue() || isa<llvm::UndefValue>(initializer)) return start;
  const std::vector<u64> values = evaluate(initializer, nullptr);
  for (const auto [element, value] : llvm::zip_equal(elements(variable.getValueType()), values))
    std::memcpy(start + element.offset, &value, (element.bits + 7) / 8);
  return start;
}

Function &Module::function(llvm::Function &source) {
  if (source.isDeclaration()) throw Lack{"the function " + llvm::demangle(source.getName())};
  const auto [found, is_new] = functions_.try_emplace(&source);
  if (is_new) {
    found->second.translate = [this, &source](Function &self) { translate(*this, source, self); };
    device_.functions.insert(reinterpret_cast<u64>(&found->second));
  }
  return found->second;
}

u64 Module::shared_offset(llvm::GlobalVariable &variable, llvm::Function *user) {
  if (const auto range = variable.getAbsoluteSymbolRange()) return range->getLower().getZExtValue();
  if (!user || !is_kernel(*user))
    throw Lack{"a place for the shared variable " + llvm::demangle(variable.getName())};
  return shared_layout(*user).offsets.at(&variable);
}

const SharedLayout &Module::shared_layout(llvm::Function &kernel) {
  const auto [found, is_new] = shared_layouts_.try_emplace(&kernel);
  SharedLayout &shared = found->second;
  if (!is_new) return shared;

  shared.bytes = attribute_number(kernel, "amdgpu-lds-size", false, 0);
  std::vector<const llvm::GlobalVariable *> dynamic;
  u64 dynamic_alignment = 1;
  for (const llvm::GlobalVariable &variable : ir_->globals()) {
    if (variable.getAddressSpace() != static_cast<unsigned>(Space::shared)) continue;
    if (!is_used_in(variable, kernel)) continue;
    const u64 size = layout().getTypeAllocSize(variable.getValueType());
    const u64 alignment =
        layout().getValueOrABITypeAlignment(variable.getAlign(), variable.getValueType()).value();
    if (size == 0) {
      dynamic.push_back(&variable);
      dynamic_alignment = std::max(dynamic_alignment, alignment);
    } else if (!variable.isAbsoluteSymbolRef()) {
      shared.bytes = (shared.offsets[&variable] = align_up(shared.bytes, alignment)) + size;
    }
  }
  shared.bytes = align_up(shared.bytes, dynamic_alignment);
  for (const llvm::GlobalVariable *variable : dynamic) shared.offsets[variable] = shared.bytes;
  return shared;
}

std::vector<Kernel::Parameter> Module::parameters(const llvm::Function &kernel) const {
  std::vector<Kernel::Parameter> result;
  u32 end = 0;
  for (const llvm::Argument &argument : kernel.args()) {
    const bool is_by_reference = argument.hasByRefAttr();
    llvm::Type *type = is_by_reference ? argument.getParamByRefType() : argument.getType();
    const llvm::Align alignment = layout().getValueOrABITypeAlignment(
        is_by_reference ? argument.getParamAlign() : std::nullopt, type);
    const u32 offset = align_up(end, alignment.value());
    result.push_back({offset, static_cast<u32>(layout().getTypeStoreSize(type))});
    end = offset + layout().getTypeAllocSize(type);
  }
  return result;
}

Image::Image(Device &device, std::string_view bitcode)
    : module_(std::make_unique<Module>(device, bitcode)) {}

Image::~Image() = default;

const Kernel *Image::kernel(const std::string &name) {
  if (const auto found = kernels_.find(name); found != kernels_.end()) return &found->second;
  llvm::Function *source = module_->ir().getFunction(name);
  if (!source || source->isDeclaration()) return nullptr;

  Kernel &kernel = kernels_[name];
  kernel.name = llvm::demangle(name);
  kernel.function = &module_->function(*source);
  kernel.parameters = module_->parameters(*source);
  // The back end appends some of the implicit arguments as parameters, in their usual places.
  while (!kernel.parameters.empty() &&
         source->getArg(kernel.parameters.size() - 1)->hasAttribute("amdgpu-hidden-argument"))
    kernel.parameters.pop_back();
  if (!kernel.parameters.empty()) {
    const llvm::Argument &last = *source->getArg(kernel.parameters.size() - 1);
    kernel.argument_bytes = kernel.parameters.back().offset +
                            module_->layout().getTypeAllocSize(
                                last.hasByRefAttr() ? last.getParamByRefType() : last.getType());
  }
  kernel.shared_bytes = module_->shared_layout(*source).bytes;
  kernel.max_threads =
      attribute_number(*source, "amdgpu-flat-work-group-size", true, Gpu::max_block_threads);
  if (const llvm::MDNode *row = source->getMetadata("llvm.amdgcn.lds.kernel.id"))
    kernel.shared_table_row =
        llvm::mdconst::extract<llvm::ConstantInt>(row->getOperand(0))->getZExtValue();
  return &kernel;
}

std::optional<Image::Variable> Image::variable(const std::string &name) {
  llvm::GlobalVariable *source = module_->ir().getNamedGlobal(name);
  if (!source) return std::nullopt;
  try {
    return Variable{module_->storage(*source),
                    module_->layout().getTypeAllocSize(source->getValueType())};
  } catch (const Lack &lack) {
    fail(Failure::lack, "the device variable " + llvm::demangle(name) + " needs " + lack.what +
                            ", which the runner lacks");
  }
}

} // namespace runner
