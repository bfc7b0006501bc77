/* cvt. */
#include "rules/ptx/instructions/emitter.h"

#define ROUNDINGS "rn rz rm rp"

static Expr call_for(Emitter *self, const char *function, const PtxType *type, const char *piece,
                     Expr value) {
  emit_support(self, piece);
  return expr_primary(self, "%s<%s>(%s)", function, type->cxx, value.text.ptr);
}

static Expr round_to_whole(Emitter *self, Expr value, bool is_double) {
  Str mode = take_modifier(self, "rni rzi rmi rpi");
  if (!mode.len) return value;
  const char *function = mode.ptr[1] == 'n'   ? "rint"
                         : mode.ptr[1] == 'z' ? "trunc"
                         : mode.ptr[1] == 'm' ? "floor"
                                              : "ceil";
  return expr_primary(self, "%s%s(%s)", function, is_double ? "" : "f", value.text.ptr);
}

static Expr to_integer(Emitter *self, const PtxType *to, const PtxType *from, Expr value) {
  bool saturates = take_flag(self, "sat");
  if (!is_integer_type(from))
    return call_for(self, "hipls_to_integer", to, "ptx_to_integer",
                    round_to_whole(self, value, from->bits == 64));
  if (saturates) return call_for(self, "hipls_clamp", to, "ptx_clamp", value);
  return expr_primary(self, "(%s)%s", to->cxx, expr_tight(self, value));
}

static Expr to_float(Emitter *self, const PtxType *to, const PtxType *from, Expr value) {
  Str rounding = take_modifier(self, ROUNDINGS);
  if (from == to || (is_half_type(from) && to == F32))
    return round_to_whole(self, value, to->bits == 64);
  if (!rounding.len || str_is(rounding, "rn"))
    return expr_primary(self, "(%s)%s", to->cxx, expr_tight(self, value));
  return call_for(self, "hipls_convert", to, "rounding_conversion",
                  expr_compound(self, "%s, %s", value.text.ptr, rounding_name(rounding)));
}

static Expr read_source(Emitter *self, size_t index, const PtxType *from, bool flushes) {
  Expr value = read_at(self, index, from);
  if (type_is(from, "f16 bf16")) return half_to_float(self, from, value, 0);
  if (from->kind == PTX_NARROW_FLOAT || from->kind == PTX_PREDICATE) emit_unsupported(self);
  return flushes && from == F32 ? flush_subnormal(self, value) : value;
}

static Expr to_halves(Emitter *self, const PtxType *to, const PtxType *from, bool flushes) {
  bool is_pair = to->bits == 32, rectifies = take_flag(self, "relu"),
       saturates = take_flag(self, "sat"), stays_finite = take_flag(self, "satfinite");
  /* A float must hold the source exactly, or the result would be rounded twice. */
  if (from != F32 && from->bits > 16) emit_unsupported(self);
  take_flag(self, "rn");
  Expr halves[2];
  for (size_t i = 0; i <= is_pair; i++) {
    Expr value = read_source(self, 1 + i, from, flushes);
    if (from == to) value = round_to_whole(self, value, false);
    if (is_integer_type(from)) value = expr_primary(self, "(float)%s", expr_tight(self, value));
    if (rectifies) value = rectify(self, value);
    if (saturates) value = saturate_float(self, value);
    if (stays_finite) {
      emit_support(self, "ptx_float");
      value = expr_primary(self, "hipls_limit(%s, %s)", value.text.ptr,
                           to->name[0] == 'b' ? "3.38953139e38f" : "65504.0f");
    }
    halves[i] = float_to_half(self, to, value);
  }
  return is_pair ? pack_halves(self, halves[1], halves[0]) : halves[0];
}

/* The template argument of the piece ptx_fp8: the bits of the exponent. */
static char fp8_exponent(Emitter *self, const PtxType *type) {
  emit_support(self, "ptx_fp8");
  return type->name[1];
}

static Expr to_fp8_pair(Emitter *self, const PtxType *to, const PtxType *from) {
  bool rectifies = take_flag(self, "relu");
  if (!take_flag(self, "rn") || !take_flag(self, "satfinite") || !type_is(from, "f32 f16x2"))
    emit_unsupported(self);
  const char *bytes[2];
  for (unsigned i = 0; i < 2; i++) {
    Expr value = from == F32 ? read_at(self, 2 - i, from)
                             : half_to_float(self, from, read_at(self, 1, from), i);
    bytes[i] = (rectifies ? rectify(self, value) : value).text.ptr;
  }
  char exponent = fp8_exponent(self, to);
  return expr_compound(self, "hipls_to_fp8<%c>(%s) | hipls_to_fp8<%c>(%s) << 8", exponent, bytes[0],
                       exponent, bytes[1]);
}

static Expr from_fp8_pair(Emitter *self, const PtxType *to, const PtxType *from) {
  if (!take_flag(self, "rn") || !type_is(to, "f16x2")) emit_unsupported(self);
  Expr halves[2];
  for (size_t i = 0; i < 2; i++)
    halves[i] =
        float_to_half(self, to,
                      expr_primary(self, "hipls_from_fp8<%c>(%s%s)", fp8_exponent(self, from),
                                   expr_tight(self, read_at(self, 1, from)), i ? " >> 8" : ""));
  return pack_halves(self, halves[0], halves[1]);
}

static Expr to_tf32(Emitter *self, const PtxType *from) {
  if (!take_flag(self, "rna") || from != F32) emit_unsupported(self);
  emit_support(self, "ptx_tf32");
  return expr_primary(self, "hipls_to_tf32(%s)", read_at(self, 1, F32).text.ptr);
}

/* cvt.pack.sat.u8.s32.b32 d, a, b, c puts b lowest, then a, then what fits of c. */
static void translate_pack(Emitter *self) {
  bool is_wide = self->type_count && self->types[0]->bits == 16;
  if (!expect_types(self, is_wide ? 2 : 3) || !expect_operands(self, is_wide ? 3 : 4)) return;
  const PtxType *to = self->types[0];
  if (!take_flag(self, "sat") || !type_is(to, "u8 s8 u16 s16")) emit_unsupported(self);
  const char *parts[2], *bits = is_wide ? "uint16_t" : "uint8_t";
  for (size_t i = 0; i < 2; i++)
    parts[i] = call_for(self, "hipls_clamp", to, "ptx_clamp", read_at(self, 2 - i, self->types[1]))
                   .text.ptr;
  Expr value = expr_compound(self, "(%s)%s | (unsigned)(%s)%s << %u", bits, parts[0], bits,
                             parts[1], to->bits);
  if (!is_wide)
    value = expr_compound(self, "%s | %s << 16", value.text.ptr,
                          expr_tight(self, read_at(self, 3, U32)));
  write_operand(self, operand_at(self, 0), U32, value);
}

static Expr convert(Emitter *self, const PtxType *to, const PtxType *from) {
  if (type_is(to, "e4m3x2 e5m2x2")) return to_fp8_pair(self, to, from);
  if (type_is(from, "e4m3x2 e5m2x2")) return from_fp8_pair(self, to, from);
  if (type_is(to, "tf32")) return to_tf32(self, from);
  bool flushes = take_flag(self, "ftz");
  if (is_half_type(to)) return to_halves(self, to, from, flushes);
  Expr value = read_source(self, 1, from, flushes);
  if (to->kind != PTX_FLOAT) return to_integer(self, to, from, value);
  value = to_float(self, to, from, value);
  if (flushes && type_is(from, "f64")) emit_review(self, FLUSHES_EARLIER);
  if (flushes && to == F32 && from != F32) value = flush_subnormal(self, value);
  return take_flag(self, "sat") ? saturate_float(self, value) : value;
}

bool translate_conversion(Emitter *self) {
  if (!str_is(self->at->opcode, "cvt")) return false;
  if (take_flag(self, "pack")) {
    translate_pack(self);
  } else if (expect_types(self, 2)) {
    const PtxType *to = self->types[0], *from = self->types[1];
    if (expect_operands(self, from == F32 && str_ends_with(str_from(to->name), STR("x2")) ? 3 : 2))
      write_operand(self, operand_at(self, 0), to, convert(self, to, from));
  }
  return true;
}
