/* The video instructions, on parts of a register or on all its bytes or halves at once. */
#include "rules/ptx/instructions/emitter.h"

static const PtxType *narrowed(const PtxType *type, unsigned bits) {
  return ptx_type_of(type->kind, bits);
}

static PtxOperand unselected(const Emitter *self, size_t index) {
  PtxOperand operand = *operand_at(self, index);
  operand.selector = STR("");
  return operand;
}

typedef struct {
  unsigned shift, bits;
} Part;

static Part selected_part(Emitter *self, size_t index) {
  Str selector = operand_at(self, index)->selector;
  if (!str_in(selector, "b0 b1 b2 b3 h0 h1")) {
    if (selector.len) emit_unsupported(self);
    return (Part){0, 32};
  }
  unsigned bits = selector.ptr[0] == 'b' ? 8 : 16;
  return (Part){(unsigned)(selector.ptr[1] - '0') * bits, bits};
}

static const char *read_part(Emitter *self, size_t index, const PtxType *type) {
  Part part = selected_part(self, index);
  PtxOperand operand = unselected(self, index);
  if (part.shift == 0)
    return expr_tight(self, read_operand(self, &operand, narrowed(type, part.bits)));
  return expr_primary(self, "(%s)(%s >> %u)", narrowed(type, part.bits)->cxx,
                      expr_tight(self, read_operand(self, &operand, U32)), part.shift)
      .text.ptr;
}

/* What the piece `simd` calls the operation. */
static const char *operation_name(Emitter *self, Str stem) {
  emit_support(self, "simd");
  if (str_is(stem, "vset")) {
    stem = take_modifier(self, "eq ne lt le gt ge");
    if (!stem.len) emit_unsupported(self);
  } else {
    stem = str_skip(stem, 1);
  }
  return str_format(self->arena, "hipls_op_%.*s", STR_ARG(stem)).ptr;
}

static Expr scalar_result(Emitter *self, Str stem) {
  const char *a = read_part(self, 1, self->types[self->type_count - 2]),
             *b = read_part(self, 2, self->types[self->type_count - 1]);
  if (!str_in(stem, "vshl vshr"))
    return expr_primary(self, "hipls_apply<int64_t>(%s, %s, %s)", operation_name(self, stem), a, b);
  bool wraps = str_is(take_modifier(self, "clamp wrap"), "wrap"), is_left = str_is(stem, "vshl");
  Expr count = expr_primary(self, wraps ? "(%s & 31)" : "min((unsigned)%s, 32u)", b);
  return expr_compound(self, is_left ? "(uint64_t)%s << %s" : "(int64_t)%s >> %s", a,
                       count.text.ptr);
}

/* Since Maxwell the assembler emulates these instructions, and in some forms not as documented. */
static bool departs_from_manual(const Emitter *self, Str stem, Part result) {
  bool may_exceed = str_in(stem, "vadd vabsdiff") && self->types[0] == U32;
  return (result.bits == 16 && result.shift) ||
         (ptx_has_modifier(self->at, "sat") && (result.bits < 32 || may_exceed));
}

static void translate_scalar(Emitter *self, Str stem) {
  const PtxType *type = str_is(stem, "vset") ? U32 : self->types[0];
  Expr value = scalar_result(self, stem);
  Part part = selected_part(self, 0);
  bool adds = take_flag(self, "add");
  if (!expect_operands(self, adds || part.bits < 32 ? 4 : 3)) return;
  if (departs_from_manual(self, stem, part))
    emit_review(self,
                "this follows the PTX manual, but recent NVIDIA GPUs give a different result here");
  if (!adds && !str_is(stem, "vshl") && take_flag(self, "sat")) {
    emit_support(self, "ptx_clamp");
    value =
        expr_primary(self, "hipls_clamp<%s>(%s)", narrowed(type, part.bits)->cxx, value.text.ptr);
  }
  if (adds) {
    if (part.bits < 32) emit_unsupported(self);
    value = expr_compound(self, "%s + %s", expr_tight(self, value),
                          expr_tight(self, read_at(self, 3, U32)));
  } else if (part.bits < 32) {
    emit_support(self, "ptx_bit_field");
    value =
        expr_primary(self, "hipls_bfi<unsigned>(%s, %s, %u, %u)", value.text.ptr,
                     read_argument(self, operand_at(self, 3), U32).text.ptr, part.shift, part.bits);
  }
  PtxOperand result = unselected(self, 0);
  write_operand(self, &result, U32, value);
}

/* The digits of a selector such as .b3210, lowest lane first; none when it is malformed. */
static size_t selector_digits(Str selector, unsigned lanes, unsigned limit, unsigned *digits) {
  if (selector.len < 2 || selector.len > lanes + 1 || selector.ptr[0] != (lanes == 4 ? 'b' : 'h'))
    return 0;
  for (size_t i = 1; i < selector.len; i++) {
    digits[i - 1] = (unsigned)(selector.ptr[selector.len - i] - '0');
    if (digits[i - 1] >= limit) return 0;
  }
  return selector.len - 1;
}

/* A selector picks each lane of a source from the lanes of both. */
static const char *read_lanes(Emitter *self, size_t index, unsigned lanes) {
  Str selector = operand_at(self, index)->selector;
  PtxOperand a = unselected(self, 1), b = unselected(self, 2);
  if (!selector.len || str_in(selector, index == 1 ? "b3210 h10" : "b7654 h32"))
    return read_argument(self, index == 1 ? &a : &b, U32).text.ptr;
  unsigned digits[4] = {0}, bytes = 0;
  if (selector_digits(selector, lanes, 2 * lanes, digits) != lanes) emit_unsupported(self);
  for (unsigned i = 0; i < 4; i++)
    bytes |= (lanes == 4 ? digits[i] : digits[i / 2] * 2 + i % 2) << 4 * i;
  return expr_primary(self, "__byte_perm(%s, %s, 0x%04x)", read_argument(self, &a, U32).text.ptr,
                      read_argument(self, &b, U32).text.ptr, bytes)
      .text.ptr;
}

static uint32_t written_bits(Emitter *self, unsigned lanes) {
  Str selector = operand_at(self, 0)->selector;
  if (!selector.len) return UINT32_MAX;
  unsigned digits[4];
  uint32_t mask = 0;
  size_t count = selector_digits(selector, lanes, lanes, digits);
  if (count == 0) emit_unsupported(self);
  for (size_t i = 0; i < count; i++)
    mask |= (lanes == 4 ? 0xffU : 0xffffU) << 32 / lanes * digits[i];
  return mask;
}

static void translate_simd(Emitter *self, Str stem, unsigned lanes) {
  if (!expect_operands(self, 4)) return;
  const PtxType *const *types = self->types + self->type_count - 2;
  const char *a_type = narrowed(types[0], 32 / lanes)->cxx,
             *b_type = narrowed(types[1], 32 / lanes)->cxx;
  Expr arguments = expr_compound(self, "%s, %s, %s", operation_name(self, stem),
                                 read_lanes(self, 1, lanes), read_lanes(self, 2, lanes));
  uint32_t mask = written_bits(self, lanes);
  Expr value;
  if (take_flag(self, "add")) {
    const char *masked = mask == UINT32_MAX ? "" : str_format(self->arena, ", 0x%08x", mask).ptr;
    value = expr_compound(self, "hipls_simd_sum<%s, %s>(%s%s) + %s", a_type, b_type,
                          arguments.text.ptr, masked, expr_tight(self, read_at(self, 3, U32)));
  } else {
    value = take_flag(self, "sat")
                ? expr_primary(self, "hipls_simd_sat<%s, %s, %s>(%s)",
                               narrowed(self->types[0], 32 / lanes)->cxx, a_type, b_type,
                               arguments.text.ptr)
                : expr_primary(self, "hipls_simd<%s, %s>(%s)", a_type, b_type, arguments.text.ptr);
    if (mask != UINT32_MAX)
      value = expr_compound(self, "(%s & 0x%08xu) | (%s & 0x%08xu)", value.text.ptr, mask,
                            expr_tight(self, read_at(self, 3, U32)), ~mask);
  }
  PtxOperand result = unselected(self, 0);
  write_operand(self, &result, U32, value);
}

bool translate_video(Emitter *self) {
  Str stem = self->at->opcode;
  unsigned lanes = str_ends_with(stem, STR("4")) ? 4 : str_ends_with(stem, STR("2")) ? 2 : 1;
  stem.len -= lanes > 1;
  if (!str_in(stem, "vadd vsub vabsdiff vmin vmax vset") &&
      !str_in(stem, lanes > 1 ? "vavrg" : "vshl vshr"))
    return false;
  if (!expect_types(self, str_is(stem, "vset") ? 2 : 3)) return true;
  for (size_t i = 0; i < self->type_count; i++)
    if (!type_is(self->types[i], "u32 s32")) {
      emit_unsupported(self);
      return true;
    }
  if (lanes > 1)
    translate_simd(self, stem, lanes);
  else
    translate_scalar(self, stem);
  return true;
}
