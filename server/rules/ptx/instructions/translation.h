/* What goes into the translation of an inline PTX statement, and what comes out. */
#pragma once

#include "rules/ptx/syntax/parse.h"

/* An operand of the asm statement. nvcc accepts only a C++ type of the register's kind and size. */
typedef struct {
  Str name;        /* of `[name] "r"(x)` */
  char constraint; /* h, r, l, f, d or n */
  bool is_read, is_written;
  int tied_to;             /* of an input such as "0"(x), that output; else -1 */
  bool is_pure;            /* evaluating it twice, or never, does no harm */
  bool is_primary;         /* needs no parentheses after a cast */
  const PtxType *declared; /* its C++ type, when that is plain to see; else NULL */
} AsmOperand;

typedef VEC(AsmOperand) AsmOperandVec;

/* The type of the register that holds an asm operand. */
const PtxType *register_type(const AsmOperand *operand);

typedef struct {
  Str name;  /* in the PTX */
  Str local; /* in the C++ */
  const PtxType *type;
  size_t depth; /* of braces */
} PtxRegister;

typedef VEC(PtxRegister) PtxRegisterVec;

/* What one asm statement leaves for the later ones of its function. Start zeroed. */
typedef struct {
  PtxRegisterVec visible;
  PtxRegisterVec outliving; /* declared in one statement and still visible after it */
  size_t depth;
} PtxScope;

#define PTX_CARRY "ptx_carry"

typedef struct {
  /* C++ statements without the last semicolon. "$0" and so on are the operands. */
  StrVec lines;
  bool needs_block; /* it declares names, or is no single expression */
  StrVec supports;
  Str check;              /* how the meaning may differ; empty when it is the same */
  Str failed_instruction; /* the instruction that has no translation, and then */
  Str problem;            /* why not, or what to do instead; empty when all is well */
  bool multiplies_matrices;
  bool has_matrix_core_form; /* of half or bfloat16, in a shape that AMD's matrix cores compute */
  bool lacks_register;       /* the problem is a name that an earlier statement may declare */
  bool takes_carry;          /* reads a carry that an earlier statement set */
  bool reads_carry, writes_carry;
  bool leaves_carry; /* the last carry that it sets is not read here */
  bool uses_scope;   /* declares or uses PtxScope.outliving, or leaves a brace open or closes one */
} Translation;
