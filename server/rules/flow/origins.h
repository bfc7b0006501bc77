/* Where a value may come from. One path that leads there is enough. */
#pragma once

#include "rules/flow/values.h"

typedef enum {
  FOLLOW_COPIES,   /* the value itself: also through a choice, `min` and `max` */
  FOLLOW_POINTER,  /* the memory that it points into, at any offset */
  FOLLOW_OPERANDS, /* all that it is computed from, but not the arguments of unknown functions */
} FlowFollow;

typedef struct {
  FlowFollow follow;
  FlowTest *test; /* gets each variable, member and called name on the way */
  void *context;
  bool asks_callers; /* for a parameter that no frame binds, and for members and globals */
} FlowTrace;

/* The first name on the way back from `expression` that passes the test; else none. */
FlowSpan flow_origin(FlowSpan expression, const FlowTrace *trace);

typedef struct {
  FlowSpan name;   /* a variable, a member or a called name; none if the expression has no such */
  bool is_address; /* the pointer leads to that variable itself, not to what it holds */
} PointerBase;

/* The `p` of `p + i`, `&p[i].x` or `&p->x`, and the `v` of `&v.x`. It follows no variable. */
PointerBase flow_pointer_base(FlowSpan pointer);
