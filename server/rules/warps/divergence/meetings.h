/* The calls at which threads meet: barriers of a block, and the shuffles and votes of a warp. */
#pragma once

#include "rules/warps/flow/frames.h"

typedef struct {
  uint32_t
      width; /* the threads that may take part: MOST_THREADS at a barrier, and 0 for no meeting */
  bool needs_all; /* each of them must come, as the mask or the group's type shows */
  Str operation;  /* such as "shfl_xor_sync", the same before and after a port */
  Cell mask;      /* of a warp function, if all lanes of the first warp name the same; else 0 */
} Meeting;

/* The widest that a call comes to, directly or in a helper. `reach` is REACHES_BARRIER or
 * REACHES_WARP_CALL. */
Meeting meeting_at(CallFrame *frame, TokenId name, Reach reach);

/* The first call in `span` that surely comes to a barrier; else 0. */
TokenId barrier_in(CallFrame *frame, Span span);

/* The most threads that any call in `span` may bring together; 0 if none does. */
uint32_t widest_meeting(CallFrame *frame, Span span);
