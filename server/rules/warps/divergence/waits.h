/* Loops that end only when another thread acts, and the stores by which it does. */
#pragma once

#include "rules/warps/flow/frames.h"

/* The expressions that decide when a loop ends. Empty if it counts its turns, and so waits for
 * none. */
SpanVec loop_exits(CallFrame *frame, const Construct *loop);

/* Whether `span` names a local that moves on from one turn of the loop to the next. */
bool moves_in_loop(CallFrame *frame, const Construct *loop, Span span);

/* A call of one of CUDA's atomic functions, or of a method of an atomic object. */
typedef struct {
  Str operation; /* "CAS", "Exch", "Or", "Add" and so on; a plain store is "Store" */
  Location target;
  SpanVec operands; /* after the target */
} AtomicCall;

/* False for any other token. */
bool atomic_call_at(CallFrame *frame, TokenId name, AtomicCall *call);

typedef struct {
  TokenId site; /* in the routine that was searched: the store, or the call that leads to it */
  CallFrame *frame;
  TokenId token; /* in `frame` */
  Location target;
  ThreadValues value; /* or what is added, if `adds` */
  bool adds;
  bool is_attempt; /* a compare-and-swap, which may store nothing */
} Store;

typedef VEC(Store) StoreVec;

/* In the order of the text, with those of the helpers that `span` calls. */
StoreVec stores_in(CallFrame *frame, Span span);
