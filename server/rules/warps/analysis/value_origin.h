/* Where the value of an expression comes from, as far as a function's own text shows. */
#pragma once

#include "rules/warps/analysis/warp_uses.h"

typedef enum {
  FROM_THREAD = 1, /* the thread's index */
  FROM_BLOCK = 2,  /* the block's size */
  FROM_LANE = 4,
  FROM_WARP = 8,       /* the index of the thread's warp, or the number of warps */
  FROM_WAVE_LANE = 16, /* a lane that may be 63 */
  FROM_MASK = 32,      /* a set of lanes */
  FROM_STEP = 64,      /* not an origin: a local that tells a shuffle how far to reach */
} Origin;

/* Locals count with what flow_assign() has seen, and parameters with what a caller passes. */
unsigned origin_of(WarpUses *warp_uses, Span expression);

/*
 * Takes note of the `=` at `assign`. Returns the assigned value, and sets `*origin` to its Origin.
 */
Span flow_assign(WarpUses *warp_uses, TokenId assign, unsigned *origin);

/* __popc, __ffsll and the like. */
bool counts_bits(Str name);

/* The type before a local's name, without `const` and the like; empty if it is not plain. */
Span declared_type(const Source *source, TokenId name);

/* 32 or 64 for the usual names of an integer type; else 0. */
unsigned type_bits(const Source *source, Span type);
