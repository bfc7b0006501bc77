/*
 * The header of the header style, which gives CUDA's names HIP's meaning. hipls owns the lines
 * between two marks in it, and every later release must read them.
 */
#pragma once

#include "edits/patch.h"

#define COMPAT_HEADER "hipls_compat.h"

/* An entry is a line's "cudaFree hipFree", or the name of a macro that configures HIP's headers. */
StrVec compat_entries(Arena *arena, Str text);
Str compat_entry(Arena *arena, const Mapping *row);

/* The edits that make `text`, which may be empty, hold just `entries`. Of two, the later counts. */
Patch compat_update(Arena *arena, Str text, const StrVec *entries);

/* The same definitions for one file to keep to itself, with LF line ends. */
Str compat_inline(Arena *arena, const StrVec *entries);
