/* Tells the work of the vendors' libraries, which has no counterpart on the other vendor's GPU. */
#pragma once

#include "base/map.h"

/* Whether such a library is on this thread's stack. `known` remembers code addresses. */
bool called_from_library(Arena *arena, Map *known);

/* Whether a kernel of this qualified name comes from a library of headers. */
bool is_library_kernel(Str name);
