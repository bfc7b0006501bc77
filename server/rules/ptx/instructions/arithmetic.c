/* Instructions that compute one value from a few others: a table, and the modifiers of floats. */
#include "rules/ptx/instructions/emitter.h"

/*
 * A signature has a letter for the result and one for each source: t is the instruction's type,
 * u the unsigned one of at least 32 bits, w twice as wide, x that unsigned, i is u32, and 2 the
 * second type. In a pattern @1 is the first source, @T, @U and @W are types, and @R is .rz or the
 * like.
 */
typedef struct {
  const char *opcode, *modifiers, *types, *signature, *pattern;
  const char *piece, *check;
} Row;

#define INTEGERS "u16 s16 u32 s32 u64 s64"
#define SIGNED "s16 s32 s64"
#define WORDS "u32 s32 u64 s64"
#define BITS "b16 b32 b64"
#define FLOATS "f32 f64"
#define HALVES "f16 f16x2 bf16 bf16x2"
#define DIRECTED "@R"
#define TWICE_ROUNDED "the result is rounded to float first, so its last bit can differ"

/* The first row that fits is taken, so one with more modifiers comes first. */
static const Row ROWS[] = {
    {"add", "cc", WORDS, "tuu", "hipls_add_cc<@U>(@1, @2, 0, " PTX_CARRY ")", "ptx_carry"},
    {"addc", "cc", WORDS, "tuu", "hipls_add_cc<@U>(@1, @2, " PTX_CARRY ", " PTX_CARRY ")",
     "ptx_carry"},
    {"addc", "", WORDS, "tuu", "@1 + @2 + " PTX_CARRY},
    {"sub", "cc", WORDS, "tuu", "hipls_add_cc<@U>(@1, ~@2, 1, " PTX_CARRY ")", "ptx_carry"},
    {"subc", "cc", WORDS, "tuu", "hipls_add_cc<@U>(@1, ~@2, " PTX_CARRY ", " PTX_CARRY ")",
     "ptx_carry"},
    {"subc", "", WORDS, "tuu", "@1 + ~@2 + " PTX_CARRY},
    {"mad", "lo cc", WORDS, "tuuu", "hipls_add_cc<@U>(@1 * @2, @3, 0, " PTX_CARRY ")", "ptx_carry"},
    {"mad", "hi cc", WORDS, "tttu",
     "hipls_add_cc<@U>(hipls_mul_hi<@T>(@1, @2), @3, 0, " PTX_CARRY ")", "ptx_carry"},
    {"madc", "lo cc", WORDS, "tuuu", "hipls_add_cc<@U>(@1 * @2, @3, " PTX_CARRY ", " PTX_CARRY ")",
     "ptx_carry"},
    {"madc", "hi cc", WORDS, "tttu",
     "hipls_add_cc<@U>(hipls_mul_hi<@T>(@1, @2), @3, " PTX_CARRY ", " PTX_CARRY ")", "ptx_carry"},
    {"madc", "lo", WORDS, "tuuu", "@1 * @2 + @3 + " PTX_CARRY},
    {"madc", "hi", WORDS, "tttu", "hipls_mul_hi<@T>(@1, @2) + @3 + " PTX_CARRY, "ptx_carry"},

    {"add", "sat", "s32", "ttt", "hipls_clamp<int>((int64_t)@1 + @2)", "ptx_clamp"},
    {"sub", "sat", "s32", "ttt", "hipls_clamp<int>((int64_t)@1 - @2)", "ptx_clamp"},
    {"add", "", INTEGERS, "tuu", "@1 + @2"},
    {"sub", "", INTEGERS, "tuu", "@1 - @2"},
    {"mul", "lo", INTEGERS, "tuu", "@1 * @2"},
    {"mul", "hi", INTEGERS, "ttt", "hipls_mul_hi<@T>(@1, @2)", "ptx_carry"},
    {"mul", "wide", "u16 s16 u32 s32", "wtt", "(@W)@1 * @2"},
    {"mad", "lo", INTEGERS, "tuuu", "@1 * @2 + @3"},
    {"mad", "hi", INTEGERS, "tttu", "hipls_mul_hi<@T>(@1, @2) + @3", "ptx_carry"},
    {"mad", "wide", "u16 s16 u32 s32", "wttx", "(@W)@1 * @2 + @3"},
    {"mul24", "lo", "u32 s32", "ttt", "(@T)hipls_mul24<@T>(@1, @2)", "ptx_mul24"},
    {"mul24", "hi", "u32 s32", "ttt", "(@T)(hipls_mul24<@T>(@1, @2) >> 16)", "ptx_mul24"},
    {"mad24", "lo", "u32 s32", "tttu", "(@U)hipls_mul24<@T>(@1, @2) + @3", "ptx_mul24"},
    {"mad24", "hi", "u32 s32", "tttu", "(@U)(hipls_mul24<@T>(@1, @2) >> 16) + @3", "ptx_mul24"},
    {"sad", "", INTEGERS, "tttu", "(@1 < @2 ? (@U)@2 - (@U)@1 : (@U)@1 - (@U)@2) + @3"},
    {"div", "", INTEGERS, "ttt", "@1 / @2"},
    {"rem", "", INTEGERS, "ttt", "@1 % @2"},
    {"abs", "", SIGNED, "tt", "@1 < 0 ? 0 - (@U)@1 : (@U)@1"},
    {"neg", "", SIGNED, "tu", "0 - @1"},
    {"min", "", INTEGERS, "ttt", "@1 < @2 ? @1 : @2"},
    {"max", "", INTEGERS, "ttt", "@1 > @2 ? @1 : @2"},
    {"dp4a", "", "u32 s32", "tt2u", "hipls_dot4<@T, @S>(@1, @2, @3)", "dot_product"},
    {"dp2a", "lo", "u32 s32", "tt2u", "hipls_dot2<@T, @S>(@1, @2, @3)", "dot_product"},
    {"dp2a", "hi", "u32 s32", "tt2u", "hipls_dot2<@T, @S>(@1, @2 >> 16, @3)", "dot_product"},

    {"and", "", "pred", "ttt", "@1 && @2"},
    {"or", "", "pred", "ttt", "@1 || @2"},
    {"xor", "", "pred", "ttt", "@1 != @2"},
    {"not", "", "pred", "tt", "!@1"},
    {"and", "", BITS, "ttt", "@1 & @2"},
    {"or", "", BITS, "ttt", "@1 | @2"},
    {"xor", "", BITS, "ttt", "@1 ^ @2"},
    {"not", "", BITS, "tt", "~@1"},
    {"cnot", "", BITS, "tt", "@1 == 0"},
    {"lop3", "", "b32", "tiiii", "hipls_lop3(@1, @2, @3, @4)", "ptx_lop3"},
    {"shl", "", BITS, "tti", "hipls_shl<@T>(@1, @2)", "ptx_shift"},
    {"shr", "", BITS " " INTEGERS, "tti", "hipls_shr<@T>(@1, @2)", "ptx_shift"},
    {"shf", "l wrap", "b32", "tiii", "__funnelshift_l(@1, @2, @3)"},
    {"shf", "r wrap", "b32", "tiii", "__funnelshift_r(@1, @2, @3)"},
    {"shf", "l clamp", "b32", "tiii", "__funnelshift_lc(@1, @2, @3)"},
    {"shf", "r clamp", "b32", "tiii", "__funnelshift_rc(@1, @2, @3)"},
    {"popc", "", "b32", "ii", "__popc(@1)"},
    {"popc", "", "b64", "it", "__popcll(@1)"},
    {"clz", "", "b32", "ii", "__clz(@1)"},
    {"clz", "", "b64", "it", "__clzll(@1)"},
    {"brev", "", "b32", "ti", "__brev(@1)"},
    {"brev", "", "b64", "tt", "__brevll(@1)"},
    {"bfind", "shiftamt", WORDS, "it", "hipls_bfind<@T>(@1, true)", "ptx_bfind"},
    {"bfind", "", WORDS, "it", "hipls_bfind<@T>(@1)", "ptx_bfind"},
    {"bfe", "", WORDS, "ttii", "hipls_bfe<@T>(@1, @2, @3)", "ptx_bit_field"},
    {"bfi", "", "b32 b64", "tttii", "hipls_bfi<@T>(@1, @2, @3, @4)", "ptx_bit_field"},
    {"bmsk", "clamp", "b32", "tii", "hipls_shl(~hipls_shl(~0u, @2), @1)", "ptx_shift"},
    {"bmsk", "wrap", "b32", "tii", "~(~0u << (@2 & 31)) << (@1 & 31)"},
    {"szext", "clamp", "u32 s32", "tti", "hipls_bfe<@T>(@1, 0, @2 < 32 ? @2 : 32)",
     "ptx_bit_field"},
    {"szext", "wrap", "u32 s32", "tti", "hipls_bfe<@T>(@1, 0, @2 & 31)", "ptx_bit_field"},
    {"prmt", "f4e", "b32", "tiii", "hipls_prmt(@1, @2, 0x3210 + 0x1111 * (@3 & 3))", "ptx_prmt"},
    {"prmt", "b4e", "b32", "tiii", "hipls_prmt(@1, @2, (0x5670 + 0x1111 * (@3 & 3)) & 0x7777)",
     "ptx_prmt"},
    {"prmt", "rc8", "b32", "tiii", "hipls_prmt(@1, @2, 0x1111 * (@3 & 3))", "ptx_prmt"},
    {"prmt", "ecl", "b32", "tiii", "hipls_prmt(@1, @2, 0x3333322232113210 >> 16 * (@3 & 3))",
     "ptx_prmt"},
    {"prmt", "ecr", "b32", "tiii", "hipls_prmt(@1, @2, 0x3210221011100000 >> 16 * (@3 & 3))",
     "ptx_prmt"},
    {"prmt", "rc16", "b32", "tiii", "hipls_prmt(@1, @2, @3 & 1 ? 0x3232 : 0x1010)", "ptx_prmt"},
    {"prmt", "", "b32", "tiii", "hipls_prmt(@1, @2, @3)", "ptx_prmt"},

    {"add", DIRECTED, FLOATS, "ttt", "hipls_add<@T>(@1, @2, @R)", "rounding"},
    {"sub", DIRECTED, FLOATS, "ttt", "hipls_add<@T>(@1, -@2, @R)", "rounding"},
    {"mul", DIRECTED, FLOATS, "ttt", "hipls_mul<@T>(@1, @2, @R)", "rounding"},
    {"fma", DIRECTED, FLOATS, "tttt", "hipls_fma<@T>(@1, @2, @3, @R)", "rounding_fma"},
    {"mad", DIRECTED, FLOATS, "tttt", "hipls_fma<@T>(@1, @2, @3, @R)", "rounding_fma"},
    {"div", DIRECTED, FLOATS, "ttt", "hipls_div<@T>(@1, @2, @R)", "rounding"},
    {"rcp", DIRECTED, FLOATS, "tt", "hipls_div<@T>(1, @1, @R)", "rounding"},
    {"sqrt", DIRECTED, FLOATS, "tt", "hipls_sqrt<@T>(@1, @R)", "rounding"},
    {"add", "rn", FLOATS, "ttt", "hipls_add_rn<@T>(@1, @2)", "unfused"},
    {"sub", "rn", FLOATS, "ttt", "hipls_add_rn<@T>(@1, -@2)", "unfused"},
    {"mul", "rn", FLOATS, "ttt", "hipls_mul_rn<@T>(@1, @2)", "unfused"},
    {"fma", "rn", "f32", "tttt", "fmaf(@1, @2, @3)"},
    {"mad", "rn", "f32", "tttt", "fmaf(@1, @2, @3)"},
    {"mad", "", "f32", "tttt", "fmaf(@1, @2, @3)"},
    {"fma", "rn", "f64", "tttt", "fma(@1, @2, @3)"},
    {"mad", "rn", "f64", "tttt", "fma(@1, @2, @3)"},
    {"div", "rn", FLOATS, "ttt", "@1 / @2"},
    {"rcp", "rn", FLOATS, "tt", "1 / @1"},
    {"sqrt", "rn", "f32", "tt", "__builtin_sqrtf(@1)"},
    {"sqrt", "rn", "f64", "tt", "sqrt(@1)"},

    /* Rows for halves see floats, but for those whose signature has no t. */
    {"add", "", "f16x2", "iii", "hipls_add_f16x2(@1, @2)", "ptx_f16"},
    {"sub", "", "f16x2", "iii", "hipls_sub_f16x2(@1, @2)", "ptx_f16"},
    {"mul", "", "f16x2", "iii", "hipls_mul_f16x2(@1, @2)", "ptx_f16"},
    {"fma", "rn", "f16x2", "iiii", "hipls_fma_f16x2(@1, @2, @3)", "ptx_f16"},
    {"fma", "rn", "f16 f16x2", "tttt", "hipls_fma_f16(@1, @2, @3)", "ptx_f16"},
    {"fma", "rn", "bf16 bf16x2", "tttt", "fmaf(@1, @2, @3)", NULL, TWICE_ROUNDED},
    {"add", "rn", HALVES, "ttt", "hipls_add_rn(@1, @2)", "unfused"},
    {"sub", "rn", HALVES, "ttt", "hipls_add_rn(@1, -@2)", "unfused"},
    {"mul", "rn", HALVES, "ttt", "hipls_mul_rn(@1, @2)", "unfused"},
    {"add", "", FLOATS " " HALVES, "ttt", "@1 + @2"},
    {"sub", "", FLOATS " " HALVES, "ttt", "@1 - @2"},
    {"mul", "", FLOATS " " HALVES, "ttt", "@1 * @2"},
    {"neg", "", FLOATS " " HALVES, "tt", "-@1"},
    {"abs", "", "f32 " HALVES, "tt", "fabsf(@1)"},
    {"abs", "", "f64", "tt", "fabs(@1)"},
    {"min", "NaN", "f32 " HALVES, "ttt", "hipls_fmin(@1, @2, true)", "ptx_float"},
    {"max", "NaN", "f32 " HALVES, "ttt", "hipls_fmax(@1, @2, true)", "ptx_float"},
    {"min", "", FLOATS " " HALVES, "ttt", "hipls_fmin(@1, @2)", "ptx_float"},
    {"max", "", FLOATS " " HALVES, "ttt", "hipls_fmax(@1, @2)", "ptx_float"},
    {"copysign", "", "f32", "ttt", "copysignf(@2, @1)"},
    {"copysign", "", "f64", "ttt", "copysign(@2, @1)"},

    /* Within PTX's bounds on the error. AMD's own approximations flush subnormal numbers. */
    {"div", "approx", "f32", "ttt", "__fdividef(@1, @2)"},
    {"div", "full", "f32", "ttt", "@1 / @2"},
    {"rcp", "approx ftz", "f32", "tt", "__builtin_amdgcn_rcpf(@1)"},
    {"rcp", "approx", FLOATS, "tt", "1 / @1"},
    {"sqrt", "approx ftz", "f32", "tt", "__builtin_amdgcn_sqrtf(@1)"},
    {"sqrt", "approx", "f32", "tt", "__builtin_sqrtf(@1)"},
    {"rsqrt", "approx ftz", "f32", "tt", "__builtin_amdgcn_rsqf(@1)"},
    {"rsqrt", "approx", "f32", "tt", "rsqrtf(@1)"},
    {"rsqrt", "approx", "f64", "tt", "rsqrt(@1)"},
    {"ex2", "approx ftz", "f32", "tt", "__builtin_amdgcn_exp2f(@1)"},
    {"ex2", "approx", "f32", "tt", "exp2f(@1)"},
    {"ex2", "approx", HALVES, "tt", "__builtin_amdgcn_exp2f(@1)"},
    {"lg2", "approx ftz", "f32", "tt", "__builtin_amdgcn_logf(@1)"},
    {"lg2", "approx", "f32", "tt", "log2f(@1)"},
    {"sin", "approx", "f32", "tt", "__sinf(@1)"},
    {"cos", "approx", "f32", "tt", "__cosf(@1)"},
    {"tanh", "approx", "f32 " HALVES, "tt", "tanhf(@1)"},
};

typedef struct {
  const Row *row;
  const PtxType *type;
  Str rounding;
  bool flushes, saturates, rectifies;
} Operation;

static bool sees_floats(const Row *row) { return row->signature[0] == 't'; }

static bool take_row(Emitter *self, const Row *row, Operation *operation) {
  if (!str_is(self->at->opcode, row->opcode) || !type_is(operation->type, row->types)) return false;
  if (!sees_floats(row) && (operation->flushes || operation->saturates || operation->rectifies))
    return false;
  uint32_t before = self->taken;
  for (Str wanted = str_from(row->modifiers); wanted.len;) {
    Str word = str_copy(self->arena, str_cut(&wanted, ' '));
    operation->rounding = take_modifier(self, str_is(word, DIRECTED) ? "rz rm rp" : word.ptr);
    if (operation->rounding.len) continue;
    self->taken = before;
    return false;
  }
  /* An unfused form must not pass for the plain one. */
  if (!row->modifiers[0] && ptx_has_modifier(self->at, "rn")) return false;
  operation->row = row;
  return true;
}

static const PtxType *signature_type(const Emitter *self, char letter) {
  const PtxType *type = self->types[0];
  switch (letter) {
  case 'u': return ptx_type_of(PTX_UNSIGNED, type->bits);
  case 'w': return ptx_type_of(type->kind, type->bits * 2);
  case 'x': return ptx_type_of(PTX_UNSIGNED, type->bits * 2);
  case 'i': return U32;
  case '2': return self->types[1];
  default: return type;
  }
}

static Expr read_source(Emitter *self, const Operation *operation, size_t index, bool is_argument,
                        unsigned element) {
  char letter = operation->row->signature[index];
  const PtxType *type = signature_type(self, letter);
  const PtxOperand *operand = operand_at(self, index);
  if (is_half_type(type))
    return half_to_float(self, type, read_operand(self, operand, type), element);
  Expr value = is_argument && type->kind != PTX_FLOAT ? read_argument(self, operand, type)
                                                      : read_operand(self, operand, type);
  /* C++ would compute 16-bit numbers as int, which may overflow. */
  if (letter == 'u' && type->bits < 32)
    return expr_primary(self, "(unsigned)%s", expr_tight(self, value));
  return operation->flushes ? flush_subnormal(self, value) : value;
}

static const char *placeholder_text(Emitter *self, const Operation *operation, char letter) {
  switch (letter) {
  case 'T': return operation->type->cxx;
  case 'S': return self->types[1]->cxx;
  case 'U': return operation->type->bits == 64 ? U64->cxx : U32->cxx;
  case 'W': return signature_type(self, 'w')->cxx;
  default: return rounding_name(operation->rounding);
  }
}

static Expr fill_pattern(Emitter *self, const Operation *operation, unsigned element) {
  const char *pattern = operation->row->pattern;
  StrBuf text = {self->arena};
  bool is_primary = true;
  int depth = 0;
  for (const char *at = pattern; *at; at++) {
    depth += (*at == '(') - (*at == ')');
    if (*at == ' ' && depth == 0 && at[-1] != ',') is_primary = false;
    if (*at != '@') {
      strbuf_add_char(&text, *at);
    } else if (is_digit(*++at)) {
      bool opens = at - pattern > 2 && (at[-2] == '(' || at[-3] == ',');
      bool is_argument = opens && (at[1] == ',' || at[1] == ')');
      Expr source = read_source(self, operation, (size_t)(*at - '0'), is_argument, element);
      strbuf_add(&text, is_argument ? source.text : str_from(expr_tight(self, source)));
    } else {
      strbuf_add(&text, str_from(placeholder_text(self, operation, *at)));
    }
  }
  return (Expr){strbuf_str(&text), is_primary && pattern[0] != '-'};
}

static Expr compute(Emitter *self, const Operation *operation, unsigned element) {
  Expr value = fill_pattern(self, operation, element);
  if (operation->flushes) value = flush_subnormal(self, value);
  if (operation->saturates) value = saturate_float(self, value);
  if (operation->rectifies) value = rectify(self, value);
  return is_half_type(operation->type) && sees_floats(operation->row)
             ? float_to_half(self, operation->type, value)
             : value;
}

static void note_carry(Emitter *self) {
  Translation *out = self->out;
  if (str_in(self->at->opcode, "addc subc madc")) {
    out->takes_carry |= !out->writes_carry;
    out->reads_carry = true;
    out->leaves_carry = false;
  }
  if (ptx_has_modifier(self->at, "cc")) out->writes_carry = out->leaves_carry = true;
}

static bool is_arithmetic(Str opcode) {
  for (size_t i = 0; i < COUNT_OF(ROWS); i++)
    if (str_is(opcode, ROWS[i].opcode)) return true;
  return false;
}

bool translate_arithmetic(Emitter *self) {
  if (!is_arithmetic(self->at->opcode)) return false;
  note_carry(self);
  if (!expect_types(self, str_in(self->at->opcode, "dp4a dp2a") ? 2 : 1)) return true;
  Operation operation = {.type = self->types[0]};
  bool approximates = ptx_has_modifier(self->at, "approx");
  if (type_is(operation.type, "f32 f64 bf16 bf16x2") && !approximates)
    operation.flushes = take_flag(self, "ftz");
  if (type_is(operation.type, "f32 f16 f16x2")) operation.saturates = take_flag(self, "sat");
  if (is_half_type(operation.type)) operation.rectifies = take_flag(self, "relu");
  for (size_t i = 0; i < COUNT_OF(ROWS) && !take_row(self, &ROWS[i], &operation); i++) continue;
  if (approximates) take_flag(self, "ftz");

  const Row *row = operation.row;
  if (!row || (operation.flushes && !type_is(operation.type, "f32"))) emit_unsupported(self);
  if (!row || !expect_operands(self, strlen(row->signature))) return true;
  if (row->piece) emit_support(self, row->piece);
  if (row->check) emit_review(self, row->check);
  if (operation.flushes && str_in(self->at->opcode, "mul fma mad div rcp"))
    emit_review(self, FLUSHES_EARLIER);
  Expr value = compute(self, &operation, 0);
  if (type_is(operation.type, "f16x2 bf16x2") && sees_floats(row))
    value = pack_halves(self, value, compute(self, &operation, 1));
  write_operand(self, operand_at(self, 0), signature_type(self, row->signature[0]), value);
  return true;
}
