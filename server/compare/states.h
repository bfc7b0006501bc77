/* Compares the states of one buffer in two runs. */
#pragma once

#include "recording/record.h"

/* As fmax() and fmin(), if `a` is not NaN. */
static inline double greater(double a, double b) { return b > a ? b : a; }
static inline double lesser(double a, double b) { return b < a ? b : a; }

/* The largest relative difference that counts as rounding, by ElementType. */
typedef struct {
  double of[ELEMENT_TYPE_COUNT];
} Tolerances;

Tolerances default_tolerances(void);

/*
 * Takes a number for all real types, or a list such as "float=1e-3,double=1e-6". False if `text`
 * is neither.
 */
bool tolerances_parse(Arena *arena, Tolerances *self, Str text);

typedef struct {
  bool differs;
  double deviation; /* the largest relative difference; infinite where data must be equal */
  ElementType type; /* the buffer's */

  /* The rest is set if it differs. */
  ByteSpan span; /* holds the first difference; just the element, if that is known to be first */
  bool is_reordered;                       /* both hold the same values */
  uint64_t sampled_count, differing_count; /* of the elements that both runs sampled */

  /* The first of those that differs. In an untyped buffer, its type is a guess. */
  ElementType element_type;
  uint64_t offset, bits[2];
} StateDifference;

/* The type by which two states are compared. */
ElementType common_type(const BufferState *first, const BufferState *second);

/*
 * Compares `after`. If both of `before` are given, what neither run changed is left out. Each of
 * them has the size and type of its `after`.
 */
StateDifference compare_states(const BufferState *const before[2],
                               const BufferState *const after[2], double tolerance);

/* Whether the summaries of two states are the same. */
bool states_are_equal(const BufferState *first, const BufferState *second);

/* Whether the sample holds a word of memory that nothing has written. */
bool state_has_unwritten(const BufferState *self);

/* "unwritten", or the number. */
Str element_text(Arena *arena, ElementType type, uint64_t bits);
