/* The fix for lanes that wait for each other: groups of lanes run the statements one after another.
 */
#pragma once

#include "rules/context.h"
#include "rules/warps/flow/frames.h"

typedef struct {
  TokenId first, last; /* tokens that the turn must hold */
  uint32_t width;      /* the lanes of a group: a power of two, up to 32 */
  bool is_reversed;    /* the highest lanes go first */
  Str check;           /* what a person should check; empty if the fix is safe */
} Turns;

/* Adds the fix, unless the statements cannot run in turns. `frame` is of the analysed file. */
bool offer_turns(RuleContext *cx, Finding *finding, CallFrame *frame, Turns turns);

/* The lanes that run together at a token: the width of the turns around it, or else a wavefront. */
uint32_t lanes_together(const CallFrame *frame, TokenId id);

/* The width of the largest groups, up to `most`, that each have at most one of the threads. */
uint32_t width_with_one(ThreadValues threads, uint32_t count, uint32_t most);
