/*
 * Code that a port brings along, where HIP lacks something that can be written with the same
 * meaning. Each piece is a file in support/, which may begin with `#include "folder/other.hip"`
 * lines.
 *
 * Files that different releases ported must compile together, and the first copy of a piece wins:
 * so a released piece may be corrected, but gets no new names. New names go into a new piece.
 */
#pragma once

#include "base/vec.h"
#include "support/stamp.h"

#define SUPPORT_HEADER "hipls_support.h"
#define SUPPORT_GUARD_PREFIX "HIPLS_SUPPORT_"

typedef struct Support {
  const char *name, *text;
} Support;

/* Ends with a NULL name. */
extern const Support SUPPORT_PIECES[];

/* The macro that guards a piece. Here and below, a name must be that of a piece. */
Str support_guard(Arena *arena, Str name);

/* Appends `name` to `names`, after the pieces that it uses, unless it is there. */
void support_collect(Arena *arena, StrVec *names, Str name);

/* The name of the piece that a macro guards; empty if this release has no such piece. */
Str support_guarded_by(Str macro);

/* The version and hash of the piece in this release. */
SupportStamp support_stamp(Arena *arena, Str name);

typedef enum {
  SUPPORT_CURRENT,   /* or from a later release */
  SUPPORT_UNSTAMPED, /* only its stamp is missing or wrong */
  SUPPORT_OUTDATED,
  SUPPORT_EDITED,
} SupportState;

/* Of a project's copy of a piece: the text between its #ifndef and #endif. */
SupportState support_state(Arena *arena, Str name, Str body);

/* That text in this release, with its stamp and LF line ends. */
Str support_body(Arena *arena, Str name);

/* The piece under its guard, with LF line ends. */
Str support_text(Arena *arena, Str name);

/* The shared header: `existing`, which may be empty, and after it the `names` that it lacks. */
Str support_header_text(Arena *arena, Str existing, const StrVec *names);
