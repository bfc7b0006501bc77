/* The statements of a file: where each ends, and which `if`, loop or `switch` holds a token. */
#pragma once

#include "syntax/match.h"

typedef enum { CONSTRUCT_IF, CONSTRUCT_LOOP, CONSTRUCT_SWITCH } ConstructKind;

typedef struct Construct {
  ConstructKind kind;
  Span whole;
  Span condition;                /* empty in `for (;;)`, and in a loop over a range */
  Span repeated;                 /* of a loop: all but the first clause of a `for` */
  Span body, otherwise;          /* whole statements, with any braces */
  bool is_over_range;            /* `for (x : range)` */
  const struct Construct *outer; /* or NULL */
} Construct;

typedef struct {
  const Source *source;
  VEC(Construct) constructs; /* from the last to the first */
  uint32_t *innermost;       /* of each token: one more than an index into `constructs`, or 0 */
} Outline;

/* Takes time in proportion to the tokens. Never returns NULL. */
const Outline *outline_make(Arena *arena, const Source *source);

/* The innermost construct that holds a token, its own keyword too; else NULL. */
const Construct *construct_around(const Outline *self, TokenId id);

/* The statement that starts at `first`. A label counts as one. */
Span statement_at(const Outline *self, TokenId first);

/* The statements of a block or of a macro's body, or the single statement of `span`. */
SpanVec statements_of(Arena *arena, const Outline *self, Span span);

/* The `return`, `break` or `continue` that is, or ends, the statement; else 0. */
TokenId final_jump(const Source *source, Span statement);

/* The loop, or for `break` perhaps the `switch`, that a jump leaves; else NULL. */
const Construct *jump_target(const Outline *self, TokenId jump);

/* Whether the tokens lie in different branches of one `if`. Returns that `if`, or NULL. */
const Construct *branching_between(const Outline *self, TokenId a, TokenId b);

/* Whether a lambda that starts in `span` holds the token. */
bool is_in_lambda(const Source *source, Span span, TokenId id);
