/* What the parts of the evaluator share. Private to this folder. */
#pragma once

#include "rules/warps/flow/frames.h"

/* An expression's value, and its address if it is an lvalue. */
typedef struct {
  ThreadValues value, address;
  bool is_memory; /* reading it is a load */
  Cell array;     /* see Location */
} Term;

typedef struct {
  CallFrame *frame;
  const Source *source;
  Arena *arena;
  TokenId at, end;
  int depth;
} TermReader;

/* `depth` counts the expressions around this one, and is 0 for a new question. */
Term read_span(CallFrame *frame, Span span, int depth);

/* `self->at` is past the name or the call at `id`. `open` is the call's `(`. */
Term read_name(TermReader *self, TokenId id);
Term read_call(TermReader *self, TokenId id, TokenId open);
Term read_method(TermReader *self, Term object, TokenId id, TokenId open);

static inline ThreadValues combined(TermReader *self, TokenKind operation, ThreadValues a,
                                    ThreadValues b) {
  if (!divergence_spend(self->frame->divergence, 1 + (a.count > b.count ? a.count : b.count)))
    return unknown_named(STR(""));
  return values_combine(self->arena, operation, a, b);
}

static inline ThreadValues scrambled(TermReader *self, ThreadValues values) {
  return combined(self, TOK_OTHER, values, same_in_all(0));
}

static inline Term rvalue(ThreadValues value) { return (Term){value, value}; }

static inline Term memory_at(TermReader *self, ThreadValues address) {
  return (Term){scrambled(self, address), address, true};
}

static inline void note_load(TermReader *self, ThreadValues address, Cell array) {
  if (self->frame->loads) VEC_PUSH(self->arena, self->frame->loads, (Location){address, array});
}

static inline ThreadValues loaded(TermReader *self, Term operand) {
  if (operand.is_memory) note_load(self, operand.address, operand.array);
  return operand.value;
}

static inline ThreadValues inner_value(TermReader *self, Span span) {
  return loaded(self, read_span(self->frame, span, self->depth + 1));
}

/* What was computed before the expression ran is none of its loads. */
static inline Term read_earlier(TermReader *self, CallFrame *frame, Span span) {
  LocationVec *loads = frame->loads;
  frame->loads = NULL;
  Term operand = read_span(frame, span, self->depth + 1);
  frame->loads = loads;
  return operand;
}

static inline ThreadValues numbers(TermReader *self, uint32_t divisor, uint32_t modulus) {
  uint32_t count = frame_threads(self->frame);
  if (!divergence_spend(self->frame->divergence, count)) return unknown_named(STR(""));
  return thread_numbers(self->arena, count, divisor, modulus);
}

/* An unknown value that each group of `width` threads shares. */
static inline ThreadValues unknown_per(TermReader *self, uint32_t width, TokenId seed) {
  return combined(self, TOK_OTHER, numbers(self, width, MOST_THREADS), same_in_all(seed));
}
