/* What a size or an offset is certainly a multiple of. */
#pragma once

#include "rules/flow/values.h"

typedef struct {
  uint64_t multiple;   /* a power of two, at most ALIGNMENT_LIMIT */
  bool is_rounded;     /* the code chose it: the value is a constant, or was rounded to one */
  bool is_opaque;      /* a part comes from a call or a variable that may well be rounded */
  FlowSpanVec factors; /* of a plain product, those that are neither constant nor rounded */
} Alignment;

enum { ALIGNMENT_LIMIT = 1 << 16 };

Alignment flow_alignment(FlowSpan expression);
