/* Works out what the threads of one block compute, through locals, helpers, macros and callers. */
#pragma once

#include "rules/warps/flow/routines.h"
#include "rules/warps/flow/thread_values.h"

/* A place in memory. `array` stands for what was subscripted to get there, or is 0. */
typedef struct {
  ThreadValues address;
  Cell array;
} Location;

typedef VEC(Location) LocationVec;

/* One run of a routine. */
typedef struct CallFrame {
  Divergence *divergence;
  Routine *routine;
  struct CallFrame *caller; /* NULL for a kernel, or when no call is in sight */
  TokenId call;             /* the name, in the caller */
  SpanVec arguments;        /* in the caller */
  uint32_t block[3];        /* from the kernel's launch, or else a usual shape */
  int depth;                /* of calls from the first frame */

  bool has_guessed_rows; /* no launch says that the block's rows have 32 threads */

  /* Where the template arguments stand: after a name in the caller, or in the launching host. */
  struct CallFrame *instantiator;
  TokenId instance;

  /* While it is set, each place that an expression may read is added. */
  LocationVec *loads;

  /* Private to read_names.c. */
  VEC(struct KnownLocal) locals;
} CallFrame;

static inline uint32_t frame_threads(const CallFrame *self) {
  return self->block[0] * self->block[1] * self->block[2];
}

/* The run of one of the analysed file's routines, from its first call there. Never NULL. */
CallFrame *frame_of(Divergence *divergence, Routine *routine);

/* The run that the name `call` in `caller` starts; NULL if it is no routine's, or is too deep. */
CallFrame *frame_enter(CallFrame *caller, TokenId call);

/* A run of `routine` for each of its first few calls in the analysed file, or one with none. */
typedef VEC(CallFrame *) CallFrameVec;
CallFrameVec frames_of(Divergence *divergence, Routine *routine);

/* Of an expression in the frame's routine: its value, its place, and the place that it points to.
 */
ThreadValues value_of(CallFrame *frame, Span expression);
Location location_of(CallFrame *frame, Span lvalue);
Location pointee_of(CallFrame *frame, Span pointer);

/* The threads of a cooperative group, where the frame shows them; else 0. */
uint32_t group_size(CallFrame *frame, Span group);

/* 0 in the threads that cannot reach a token, by the conditions around it, before it and in
 * callers. */
ThreadValues threads_at(CallFrame *frame, TokenId id);

/* Whether some group of `width` threads has one that comes only to `one`, and one that comes only
 * to `other`. */
bool exclude_each_other(CallFrame *frame, TokenId one, TokenId other, uint32_t width);

/* Whether a condition around the token is known to keep every thread away. */
bool is_ruled_out(CallFrame *frame, TokenId id);

/* The value that a use of a local gives it, as in `x = 1` or `x += 1`; the use itself for `x++`. */
Span value_written(const Source *source, TokenId use);
