/* Numbers that count lanes. Most of this is for the walk in lane_arithmetic.c. */
#pragma once

#include "rules/warps/analysis/warp_uses.h"

#define NOT_64 ", but a wavefront can have 64"

/* The state of that walk, which visits one node at a time. */
typedef struct {
  WarpUses *warp_uses;
  RuleContext *cx;
  const Source *source;
  Span tokens;
  bool *is_seen;          /* of each node */
  bool *is_reported;      /* of each symbol that names a constant */
  uint32_t *helper_users; /* of each symbol: one more than a node that uses that helper, or 0 */
  VEC(uint32_t) waiting;  /* nodes */
} Scan;

/* Marks the locals that the project's own shuffles take as offsets. Call before check_number(). */
void note_wrapped_steps(Scan *scan);

/* For a literal or a constant whose value is 32, 31, 16 or 5. */
void check_number(Scan *scan, TokenId id, int64_t number);

/* The warp function that has `id` as the whole of its argument `*index`; else NULL. */
const WarpFunction *argument_of(const RuleContext *cx, TokenId id, size_t *index);

/* Whether the file uses a constant as the number of lanes, whatever it is called. */
bool counts_lanes(WarpUses *warp_uses, TokenId name);
