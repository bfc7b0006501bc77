/* What a port of one file leaves for a person. */
#pragma once

#include "port/plan.h"

typedef struct {
  Str name;
  bool in_ported_text; /* or else, positions are those of the original */
  bool in_colour;
} LeftoverStyle;

/* The findings that remain, then the review fixes, a line each. */
Str leftovers_text(Arena *arena, const FileResult *ported, LeftoverStyle style);
