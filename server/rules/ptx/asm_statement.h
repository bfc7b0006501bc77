/* An asm statement of C++: its text, its operands and their constraints. */
#pragma once

#include "rules/ptx/instructions/translate.h"
#include "rules/ptx/macro_text.h"

typedef struct {
  Str name;
  Span constraint, expression;
  bool is_output;
} OperandTokens;

typedef struct {
  Span tokens; /* from `asm` to its closing parenthesis */
  Span text;
  VEC(OperandTokens) operands;
  bool clobbers_memory;
  bool is_well_formed;
} AsmStatement;

/* False when `keyword` begins no statement, as in `int x asm("name")`. */
bool asm_statement_at(RuleContext *cx, TokenId keyword, AsmStatement *statement);

/* False when a constraint is unknown, or not one of PTX's. `arguments` may be NULL. */
bool asm_operands(RuleContext *cx, const AsmStatement *statement, const MacroArguments *arguments,
                  AsmOperandVec *operands);
