/* The comment that tells which version of a piece a project has, and whether it was edited. */
#pragma once

#include "base/arena.h"

#define SUPPORT_MARK "hipls-support"

typedef struct {
  unsigned version; /* 0 if there is no stamp */
  uint32_t hash;
} SupportStamp;

/* The comment, with no line end. */
Str support_stamp_text(Arena *arena, SupportStamp stamp);

/*
 * Of the text between a piece's #ifndef and #endif. It ignores the stamp, which it stores in
 * `*stamp` unless that is NULL, and what a formatter changes: white space, line ends, the wrapping
 * of comments, macros and strings, the order of includes, and comments that close namespaces.
 * Projects store the result, so it must stay the same in every release.
 */
uint32_t support_hash(Arena *arena, Str text, SupportStamp *stamp);
