/*
 * What the translators of each kind of instruction share. After a failure all calls still work,
 * so a translator need not check each step. A modifier that none takes fails the instruction.
 */
#pragma once

#include "base/strbuf.h"
#include "rules/ptx/instructions/translation.h"

typedef struct {
  Str text;
  bool is_primary;
} Expr;

enum { MOST_MODIFIERS = 32, MOST_TYPES = 3 };

typedef struct {
  Arena *arena;
  const AsmOperandVec *operands;
  PtxScope *scope;
  Translation *out;
  bool copies_operands; /* into locals, as registers would hold them */
  unsigned *uses;       /* how often each operand was written out */
  bool declares_temporary;

  /* The instruction at hand. */
  const PtxStatement *at;
  uint32_t taken; /* a bit for each of its modifiers */
  const PtxType *types[MOST_TYPES];
  size_t type_count;
  StrVec lines;
} Emitter;

/* Each returns false when the instruction is not of its kind. */
bool translate_arithmetic(Emitter *self);
bool translate_comparison(Emitter *self);
bool translate_conversion(Emitter *self);
bool translate_matrix(Emitter *self);
bool translate_memory(Emitter *self);
bool translate_move(Emitter *self);
bool translate_synchronisation(Emitter *self);
bool translate_video(Emitter *self);
bool translate_warp(Emitter *self);

/* Only the first failure, and the first thing to check, are kept. */
void emit_fail(Emitter *self, const char *format, ...) PRINTF_LIKE(2);
void emit_unsupported(Emitter *self);
void emit_unknown_register(Emitter *self, Str name);
void emit_review(Emitter *self, const char *check);
void emit_support(Emitter *self, const char *piece);
void emit_line(Emitter *self, const char *format, ...) PRINTF_LIKE(2);

/* The first modifier not yet taken that is one of the space-separated `words`; else empty. */
Str take_modifier(Emitter *self, const char *words);
static inline bool take_flag(Emitter *self, const char *words) {
  return take_modifier(self, words).len != 0;
}

/* These fail unless the instruction has so many. */
bool expect_operands(Emitter *self, size_t count);
bool expect_types(Emitter *self, size_t count);

/* An unreadable operand when there are too few. */
const PtxOperand *operand_at(const Emitter *self, size_t index);

Expr expr_primary(Emitter *self, const char *format, ...) PRINTF_LIKE(2);
Expr expr_compound(Emitter *self, const char *format, ...) PRINTF_LIKE(2);

/* In parentheses, unless it needs none. */
const char *expr_tight(Emitter *self, Expr expr);

/* The operand's low bits as a value of `type`. */
Expr read_operand(Emitter *self, const PtxOperand *operand, const PtxType *type);
static inline Expr read_at(Emitter *self, size_t index, const PtxType *type) {
  return read_operand(self, operand_at(self, index), type);
}

/* The same, for the parameter of a function that has that type, and so needs no cast. */
Expr read_argument(Emitter *self, const PtxOperand *operand, const PtxType *type);

/* An address of at least `bits`, as the pointer or integer that it is. */
Expr read_raw(Emitter *self, const PtxOperand *operand, unsigned bits);

/* An operand in brackets, as a pointer or an integer that holds one. */
Expr read_address(Emitter *self, size_t index, bool is_shared);

bool is_predicate(Emitter *self, const PtxOperand *operand);

/* A wider register gets `value` extended as `type` asks. */
void write_operand(Emitter *self, const PtxOperand *operand, const PtxType *type, Expr value);

/* Declares a constant for an instruction that writes several operands. */
Expr emit_temporary(Emitter *self, const char *name, Expr value);

/* The value of a plain integer. */
bool constant_operand(const PtxOperand *operand, uint64_t *value);

/* The value of %laneid and the like; fails on any other name. */
Expr read_special_register(Emitter *self, const PtxOperand *operand, const PtxType **type);

/* f16 and bf16 are computed as floats. `element` is 0, or 1 for the high half of a pair. */
bool is_half_type(const PtxType *type);
Expr half_to_float(Emitter *self, const PtxType *type, Expr bits, unsigned element);
Expr float_to_half(Emitter *self, const PtxType *type, Expr value);
Expr pack_halves(Emitter *self, Expr low, Expr high);

#define FLUSHES_EARLIER                                                                            \
  "a result that rounds up to the smallest normal float is kept, whereas NVIDIA flushes it to 0"

/* .ftz, .sat and .relu of a float. */
Expr flush_subnormal(Emitter *self, Expr value);
Expr saturate_float(Emitter *self, Expr value);
Expr rectify(Emitter *self, Expr value);

/* What the piece `rounding` calls .rz, .rm or .rp. */
const char *rounding_name(Str modifier);

#define U32 ptx_type_of(PTX_UNSIGNED, 32)
#define U64 ptx_type_of(PTX_UNSIGNED, 64)
#define F32 ptx_type_of(PTX_FLOAT, 32)
#define PREDICATE ptx_type_of(PTX_PREDICATE, 1)

static inline bool type_is(const PtxType *type, const char *names) {
  return str_in(str_from(type->name), names);
}
static inline bool is_integer_type(const PtxType *type) {
  return type->kind == PTX_BITS || type->kind == PTX_UNSIGNED || type->kind == PTX_SIGNED;
}
