/* The parts of the rule vector-operator, and what they ask of the project's operators. */
#pragma once

#include "model/spelled_types.h"
#include "model/vector_names.h"
#include "rules/context.h"

/* A function outside any class that has two parameters, and is an operator that HIP has too. */
typedef struct {
  const Function *function;
  Str symbol; /* "*=" */
  bool assigns;
  Span parameters[2];
  Type types[2];
  TokenId namespace_brace; /* the `{` of the innermost namespace around it, or 0 */
} Operator;

typedef VEC(Operator) OperatorVec;

static inline Range operator_range(const Source *source, const Operator *self) {
  return span_range(source, (Span){self->function->name, self->function->name + 2});
}

/* The first vector type that `type` may be; else empty. */
Str vector_of(RuleContext *cx, Type type);

/* Whether HIP has this operator for a vector and a number of any type. */
bool hip_takes_number(Str symbol);

/* Whether HIP's for two vectors is a member or a friend. Its others are templates, which lose a
 * tie. */
bool is_no_template_in_hip(Str symbol);

/* The `{` of the innermost namespace around a token of code; else 0. */
TokenId namespace_around(const Source *source, TokenId id);

/* Which of the template's type parameters `type` is, from 0; else -1. */
int template_parameter_of(RuleContext *cx, const Operator *self, Type type);

/* Templates that take a vector as a type parameter. */
void check_operator_templates(RuleContext *cx, const OperatorVec *operators);
