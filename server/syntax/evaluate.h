/* Integer expressions, as in #if, where some names are unknown: `0 && x` is still 0. */
#pragma once

#include "syntax/source.h"

typedef struct {
  bool is_known;
  int64_t number;
} Value;

static inline Value value_known(int64_t number) { return (Value){true, number}; }
static inline bool value_is_true(Value value) { return value.is_known && value.number; }
static inline bool value_is_false(Value value) { return value.is_known && !value.number; }

/* What is known of names. `is_defined` may be NULL outside #if. */
typedef struct {
  void *self;
  Value (*value_of)(void *self, const Source *source, TokenId name);
  Value (*is_defined)(void *self, Str name);
} World;

/* Unknown if the tokens are no integer expression, or the value rests on an unknown name. */
Value evaluate(const Source *source, Span expression, const World *world);

/* The branch's own condition, whatever the branches before it say; #else is true. */
Value evaluate_branch(const Source *source, uint32_t branch, const World *world);

/* Whether the compiler takes this branch of its #if. */
Value evaluate_branch_taken(const Source *source, uint32_t branch, const World *world);

/* How tightly a binary operator binds, from 1 for `||`; 0 for any other token. */
int binary_precedence(TokenKind kind);
