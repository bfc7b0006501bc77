/* Recognises host memory that is certainly pageable, and belongs to one function. */
#pragma once

#include "rules/flow/flow.h"

typedef struct {
  FlowSpan name;        /* a use of the local that is, or owns, the memory; none if unknown */
  Span scope;           /* of that local */
  bool dies_with_scope; /* not so for `malloc` and `new`, nor at the end of `main` */
} PageableBuffer;

/* A local variable or array, a local standard container, or a local's `malloc` or `new`. */
PageableBuffer pageable_buffer(FlowSpan pointer);
