#include "rules/ptx/instructions/emitter.h"

#include "syntax/query.h"

#define FORMATTED(text, format)                                                                    \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  const Str text = str_vformat(self->arena, format, arguments);                                    \
  va_end(arguments)

void emit_fail(Emitter *self, const char *format, ...) {
  if (self->out->problem.len) return;
  FORMATTED(problem, format);
  self->out->problem = problem;
  self->out->failed_instruction = self->at ? self->at->mnemonic : STR("");
}

void emit_unsupported(Emitter *self) {
  emit_fail(self, "hipls has no translation for this form. Write it in C++");
}

void emit_unknown_register(Emitter *self, Str name) {
  self->out->lacks_register = true;
  emit_fail(self, "`%.*s` is not a register that this function declares", STR_ARG(name));
}

void emit_review(Emitter *self, const char *check) {
  if (!self->out->check.len) self->out->check = str_from(check);
}

void emit_support(Emitter *self, const char *piece) {
  if (!strvec_contains(&self->out->supports, str_from(piece)))
    VEC_PUSH(self->arena, &self->out->supports, str_from(piece));
}

void emit_line(Emitter *self, const char *format, ...) {
  FORMATTED(line, format);
  VEC_PUSH(self->arena, &self->lines, line);
}

Expr expr_primary(Emitter *self, const char *format, ...) {
  FORMATTED(text, format);
  return (Expr){text, true};
}

Expr expr_compound(Emitter *self, const char *format, ...) {
  FORMATTED(text, format);
  return (Expr){text, false};
}

const char *expr_tight(Emitter *self, Expr expr) {
  return expr.is_primary ? expr.text.ptr : str_format(self->arena, "(%s)", expr.text.ptr).ptr;
}

Str take_modifier(Emitter *self, const char *words) {
  for (size_t i = 0; i < self->at->modifiers.len && i < MOST_MODIFIERS; i++)
    if (!(self->taken >> i & 1) && str_in(self->at->modifiers.items[i], words)) {
      self->taken |= 1U << i;
      return self->at->modifiers.items[i];
    }
  return STR("");
}

bool expect_operands(Emitter *self, size_t count) {
  if (self->at->operands.len != count) emit_unsupported(self);
  return self->at->operands.len == count;
}

bool expect_types(Emitter *self, size_t count) {
  if (self->type_count != count) emit_unsupported(self);
  return self->type_count == count;
}

const PtxOperand *operand_at(const Emitter *self, size_t index) {
  static const PtxOperand MISSING = {PTX_UNREADABLE};
  return index < self->at->operands.len ? &self->at->operands.items[index] : &MISSING;
}

const PtxType *register_type(const AsmOperand *operand) {
  switch (operand->constraint) {
  case 'h': return ptx_type_of(PTX_UNSIGNED, 16);
  case 'l': return U64;
  case 'f': return F32;
  case 'd': return ptx_type_of(PTX_FLOAT, 64);
  default: return U32;
  }
}

bool constant_operand(const PtxOperand *operand, uint64_t *value) {
  return operand->kind == PTX_CONSTANT && integer_value(operand->text, value);
}

/* A register, as C++ spells it. */
typedef struct {
  Expr expr;
  const PtxType *type; /* NULL when there is no such register */
  bool is_exact;       /* else its sign is unknown, and 64 bits may be a pointer */
  bool is_immediate;
} Place;

static size_t operand_number(const Emitter *self, Str name) {
  uint64_t number;
  if (!str_starts_with(name, STR("%"))) return SIZE_MAX;
  if (integer_value(str_skip(name, 1), &number))
    return number < self->operands->len ? (size_t)number : SIZE_MAX;
  for (size_t i = 0; i < self->operands->len && str_starts_with(name, STR("%[")); i++)
    if (str_eq(str_slice(name, 2, name.len - 1), self->operands->items[i].name)) return i;
  return SIZE_MAX;
}

static Place operand_place(Emitter *self, size_t number, bool writes) {
  if (self->operands->items[number].tied_to >= 0)
    number = (size_t)self->operands->items[number].tied_to;
  const AsmOperand *operand = &self->operands->items[number];
  bool is_immediate = operand->constraint == 'n';
  /* Writing an input changes the register and not the variable, so it needs a copy. */
  self->uses[number] += writes && !operand->is_written ? UINT16_MAX : 1;
  if (self->copies_operands && !is_immediate)
    return (Place){expr_primary(self, "ptx_%zu", number), register_type(operand), true};
  return (Place){{str_format(self->arena, "$%zu", number), operand->is_primary},
                 operand->declared ? operand->declared : register_type(operand),
                 operand->declared != NULL,
                 is_immediate};
}

static Place find_place(Emitter *self, const PtxOperand *operand, bool writes) {
  size_t number = operand_number(self, operand->text);
  if (number != SIZE_MAX) return operand_place(self, number, writes);
  const PtxScope *scope = self->scope;
  for (size_t i = scope->visible.len; i-- > 0;) {
    const PtxRegister *found = &scope->visible.items[i];
    if (!str_eq(found->name, operand->text)) continue;
    VEC_EACH (const PtxRegister, shared, &scope->outliving)
      self->out->uses_scope |= shared->local.ptr == found->local.ptr;
    return (Place){{found->local, true}, found->type, true};
  }
  return (Place){{STR("0"), true}};
}

static Expr cast(Emitter *self, const PtxType *type, Expr value) {
  return expr_primary(self, "(%s)%s", type->cxx, expr_tight(self, value));
}

static Expr reinterpret(Emitter *self, const PtxType *to, const PtxType *from, Expr value) {
  if (to->kind == PTX_FLOAT && to->bits == 32)
    return expr_primary(self, "__uint_as_float(%s)", value.text.ptr);
  if (to->kind == PTX_FLOAT) return expr_primary(self, "__longlong_as_double(%s)", value.text.ptr);
  if (from->bits == 32) return expr_primary(self, "__float_as_uint(%s)", value.text.ptr);
  return expr_primary(self, "(uint64_t)__double_as_longlong(%s)", value.text.ptr);
}

static Expr convert(Emitter *self, Place place, const PtxType *type, bool is_argument) {
  bool is_float = place.type->kind == PTX_FLOAT, wants_float = type->kind == PTX_FLOAT;
  if (place.is_immediate)
    return is_argument || (type->kind == PTX_PREDICATE) ? place.expr : cast(self, type, place.expr);
  if ((place.type->kind == PTX_PREDICATE) != (type->kind == PTX_PREDICATE) ||
      place.type->bits < type->bits || (is_float && wants_float && place.type->bits != type->bits))
    emit_fail(self, "An operand is too narrow, or of the wrong kind, for .%s", type->name);
  if (is_float && wants_float) return place.expr;
  if (is_float) {
    Expr bits = reinterpret(self, type, place.type, place.expr);
    return type->kind != PTX_SIGNED && type->bits == place.type->bits ? bits
                                                                      : cast(self, type, bits);
  }
  if (wants_float) return reinterpret(self, type, place.type, place.expr);
  if (place.is_exact && strcmp(place.type->cxx, type->cxx) == 0) return place.expr;
  bool converts_itself = is_argument && (place.is_exact || place.type->bits < 64);
  return converts_itself ? place.expr : cast(self, type, place.expr);
}

static Expr read_constant(Emitter *self, Str text, const PtxType *type, bool is_argument) {
  uint64_t number;
  int radix = text.len > 2 && text.ptr[0] == '0' ? to_lower(text.ptr[1]) : 0;
  if (radix == 'f' || radix == 'd') {
    const PtxType *written = ptx_type_of(PTX_FLOAT, radix == 'f' ? 32 : 64);
    Expr bits = expr_primary(self, "0x%.*s", STR_ARG(str_skip(text, 2)));
    if (!integer_value(bits.text, &number)) emit_unsupported(self);
    if (type->kind != PTX_FLOAT) return cast(self, type, bits);
    Expr value = reinterpret(self, written, U64, bits);
    return written == type ? value : cast(self, type, value);
  }
  Expr value = {str_copy(self->arena, text), integer_value(text, &number)};
  if (type->kind == PTX_PREDICATE) return value;
  if (type->kind != PTX_FLOAT && str_find_char(text, '.') != STR_NPOS) emit_unsupported(self);
  if (type->kind == PTX_FLOAT && (str_contains(text, STR("0f")) || str_contains(text, STR("0d")) ||
                                  str_contains(text, STR("0F")) || str_contains(text, STR("0D"))))
    emit_unsupported(self);
  if (!value.is_primary && type->kind != PTX_FLOAT && type->bits == 64 &&
      !(text.ptr[0] == '-' && integer_value(str_skip(text, 1), &number) && number <= INT32_MAX))
    emit_fail(self, "PTX computes `%.*s`  in 64 bits. Replace the expression with its value",
              STR_ARG(text));
  bool is_plain = value.is_primary && number <= INT32_MAX && is_digit(text.ptr[text.len - 1]);
  if (value.is_primary && is_argument && type->bits >= 32 && type->kind != PTX_SIGNED) return value;
  if (is_plain && type_is(type, "s32")) return value;
  if (is_plain && type_is(type, "u32 b32")) return expr_primary(self, "%su", value.text.ptr);
  return cast(self, type, value);
}

static Expr read_as(Emitter *self, const PtxOperand *operand, const PtxType *type,
                    bool is_argument) {
  if (operand->kind == PTX_CONSTANT) return read_constant(self, operand->text, type, is_argument);
  if (operand->kind != PTX_NAME) {
    emit_fail(self, "hipls cannot read the operand `%.*s`", STR_ARG(operand->text));
    return (Expr){STR("0"), true};
  }
  Place place = find_place(self, operand, false);
  if (!place.type) {
    place.expr = read_special_register(self, operand, &place.type);
    place.is_exact = true;
  } else if (operand->selector.len) {
    emit_unsupported(self);
  }
  Expr value = convert(self, place, type, is_argument);
  return operand->is_inverted ? expr_primary(self, "!%s", expr_tight(self, value)) : value;
}

Expr read_operand(Emitter *self, const PtxOperand *operand, const PtxType *type) {
  return read_as(self, operand, type, false);
}

Expr read_argument(Emitter *self, const PtxOperand *operand, const PtxType *type) {
  return read_as(self, operand, type, true);
}

Expr read_raw(Emitter *self, const PtxOperand *operand, unsigned bits) {
  Place place = operand->kind == PTX_NAME ? find_place(self, operand, false) : (Place){0};
  if (!place.type) return read_operand(self, operand, U64);
  if (!is_integer_type(place.type) || place.type->bits < bits)
    emit_fail(self, "`%.*s` does not hold an address of %u bits", STR_ARG(operand->text), bits);
  return place.expr;
}

bool is_predicate(Emitter *self, const PtxOperand *operand) {
  return operand_number(self, operand->text) == SIZE_MAX &&
         find_place(self, operand, false).type == PREDICATE;
}

void write_operand(Emitter *self, const PtxOperand *operand, const PtxType *type, Expr value) {
  if (operand->kind == PTX_NAME && str_is(operand->text, "_")) {
    emit_line(self, "(void)%s", expr_tight(self, value));
    return;
  }
  Place place = operand->kind == PTX_NAME ? find_place(self, operand, true) : (Place){0};
  if (!place.type || place.is_immediate || operand->selector.len) {
    emit_unknown_register(self, operand->text);
    return;
  }
  bool is_float = place.type->kind == PTX_FLOAT;
  if ((place.type->kind == PTX_PREDICATE) != (type->kind == PTX_PREDICATE) ||
      place.type->bits < type->bits ||
      ((is_float || type->kind == PTX_FLOAT) && place.type->bits != type->bits))
    emit_fail(self, "The result's register is too narrow, or of the wrong kind, for .%s",
              type->name);
  if (is_float != (type->kind == PTX_FLOAT)) value = reinterpret(self, place.type, type, value);
  if (!place.is_exact && !is_float && place.type->bits == 64) {
    emit_support(self, "ptx_assign");
    emit_line(self, "hipls_assign(%s, %s)", place.expr.text.ptr, value.text.ptr);
  } else {
    emit_line(self, "%s = %s", expr_tight(self, place.expr), value.text.ptr);
  }
}

Expr emit_temporary(Emitter *self, const char *name, Expr value) {
  self->declares_temporary = true;
  emit_line(self, "const auto hipls_%s = %s", name, value.text.ptr);
  return expr_primary(self, "hipls_%s", name);
}

bool is_half_type(const PtxType *type) { return type_is(type, "f16 f16x2 bf16 bf16x2"); }

static const char *half_format(Emitter *self, const PtxType *type) {
  bool is_brain = type->name[0] == 'b';
  emit_support(self, is_brain ? "ptx_bf16" : "ptx_f16");
  return is_brain ? "bf16" : "f16";
}

Expr half_to_float(Emitter *self, const PtxType *type, Expr bits, unsigned element) {
  if (element) bits = expr_compound(self, "%s >> 16", expr_tight(self, bits));
  return expr_primary(self, "hipls_from_%s(%s)", half_format(self, type), bits.text.ptr);
}

Expr float_to_half(Emitter *self, const PtxType *type, Expr value) {
  return expr_primary(self, "hipls_to_%s(%s)", half_format(self, type), value.text.ptr);
}

Expr pack_halves(Emitter *self, Expr low, Expr high) {
  return expr_compound(self, "%s | (unsigned)%s << 16", expr_tight(self, low),
                       expr_tight(self, high));
}

Expr flush_subnormal(Emitter *self, Expr value) {
  emit_support(self, "ptx_float");
  return expr_primary(self, "hipls_ftz(%s)", value.text.ptr);
}

Expr saturate_float(Emitter *self, Expr value) {
  emit_support(self, "ptx_float");
  return expr_primary(self, "hipls_sat(%s)", value.text.ptr);
}

Expr rectify(Emitter *self, Expr value) {
  emit_support(self, "ptx_float");
  return expr_primary(self, "hipls_fmax(%s, 0.0f, true)", value.text.ptr);
}

const char *rounding_name(Str modifier) {
  if (str_is(modifier, "rz")) return "hipls_to_zero";
  return str_is(modifier, "rm") ? "hipls_down" : "hipls_up";
}
