/* HIP's `vector + U` takes a number of any type, so it beats an operator that would convert it. */
#pragma once

#include "rules/language/vector_operator/operators.h"

/* One finding stands for all the operators with one symbol in one namespace block. */
typedef struct {
  Str symbol;
  TokenId namespace_brace;
  Finding *finding; /* NULL if they are dealt with */
} OperatorGroup;

typedef VEC(OperatorGroup) OperatorGroupVec;

/* Reports an operator at `range`, or adds it to its group. `first` begins its declaration. */
void add_number_operator(RuleContext *cx, OperatorGroupVec *groups, OperatorGroup wanted,
                         TokenId first, Range range, Severity severity);

/* Does that for those of `operators` that take a vector and a number. */
void check_number_operands(RuleContext *cx, const OperatorVec *operators, OperatorGroupVec *groups);

/* And for those in macros. */
void check_operator_macros(RuleContext *cx, OperatorGroupVec *groups);
