/* The text of an inline PTX statement, as a list of instructions. Parsing cannot fail. */
#pragma once

#include "base/vec.h"

typedef enum {
  PTX_UNREADABLE,
  PTX_NAME,     /* %0, %[name], %laneid, a .reg, a label, or `_` */
  PTX_CONSTANT, /* a number, or an expression of numbers */
  PTX_VECTOR,   /* {a, b} */
  PTX_ADDRESS,  /* [a] or [a + offset] */
  PTX_PAIR,     /* a|p */
} PtxOperandKind;

typedef struct PtxOperand {
  PtxOperandKind kind;
  Str text;
  Str selector; /* after a name's dot: "h0", "b3210", "x" */
  bool is_inverted;
  VEC(struct PtxOperand) parts;
} PtxOperand;

typedef enum {
  PTX_INSTRUCTION, /* also a directive, whose opcode begins with its dot: ".reg" */
  PTX_LABEL,
  PTX_OPEN,
  PTX_CLOSE,
} PtxStatementKind;

typedef struct {
  PtxStatementKind kind;
  PtxOperand guard; /* the `p` of `@p`; its text is empty when there is none */
  Str mnemonic;     /* "ld.global.u32", or the label */
  Str opcode;       /* "ld" */
  StrVec modifiers; /* "global", "u32" */
  VEC(PtxOperand) operands;
  bool has_semicolon;
} PtxStatement;

typedef VEC(PtxStatement) PtxProgram;

/*
 * The result points into `text` and `arena`. An operand that is not understood is PTX_UNREADABLE.
 */
PtxProgram ptx_parse(Arena *arena, Str text);

/* Whether any modifier is one of the space-separated `words`. */
bool ptx_has_modifier(const PtxStatement *statement, const char *words);

typedef enum {
  PTX_NO_TYPE,
  PTX_PREDICATE,
  PTX_BITS,
  PTX_UNSIGNED,
  PTX_SIGNED,
  PTX_FLOAT,
  PTX_NARROW_FLOAT, /* f16, bf16, fp8 and their pairs, which registers hold as bits */
} PtxTypeKind;

typedef struct {
  const char *name; /* "u32" */
  PtxTypeKind kind;
  unsigned bits;
  const char *cxx; /* "unsigned" */
} PtxType;

/* NULL when `name` is no type. */
const PtxType *ptx_type(Str name);

/* `kind` is PTX_UNSIGNED, PTX_SIGNED or PTX_FLOAT. NULL when there is none so wide. */
const PtxType *ptx_type_of(PtxTypeKind kind, unsigned bits);
