/* Fixes as plain edits: nested ones composed, requirements written once. See choose_fixes.h. */
#pragma once

#include "base/map.h"
#include "edits/analysis.h"

typedef struct {
  Range range;
  Str text; /* final bytes */
} TextEdit;

typedef struct {
  const Finding *finding; /* NULL for a fix that belongs to none */
  const Fix *fix;
} Choice;

typedef struct {
  VEC(TextEdit) edits;   /* in order; they neither overlap nor share an offset */
  VEC(Edit) elsewhere;   /* edits of other files */
  VEC(Choice) applied;   /* without the groups that a conflict dropped */
  StrVec supports;       /* the support pieces that the edits rely on */
  StrVec header_entries; /* in the header style: what they rely on its header for */
} Patch;

typedef struct {
  bool with_review;  /* take the review fixes too */
  bool mark_reviews; /* leave a `hipls-review` comment at each */
  /* How this file includes the shared support header; empty to write the pieces into the file. */
  Str support_header;

  /* To port a part: the findings that touch `*within`, or those about `subject`. Groups stay whole.
   */
  const Range *within;
  Str subject;

  /*
   * In the header style, how this file includes the header, which the caller then writes. If empty,
   * the patch extends a header that exists, or else writes the definitions into the file.
   */
  Str compat_header;
  bool is_for_compiler; /* write those that it lacks into the file even then */
} PortRequest;

/* `text` is what was analysed. The result is in `arena`, or is `text` itself if there is no edit.
 */
Str patch_apply(Arena *arena, const Patch *self, Str text);

/* Adds an edit at or after the end of the last, and joins the two if they touch. */
void patch_add_edit(Arena *arena, Patch *self, Range range, Str text);

/* Takes in the edits of `second`, which apply to `ported`: the text that `self` gives. */
void patch_append(Arena *arena, Patch *self, Str ported, const Patch *second);

/* The findings that the patch does not fix. */
FindingVec patch_remaining(Arena *arena, const Patch *self, const Analysis *analysis);

/* Carries offsets between the two texts. One inside an edit goes to the edit's start. */
typedef struct {
  const Patch *patch;
  uint32_t *ported_starts; /* of each edit */
} PositionMap;

/* Borrows `patch`, which must not change afterwards. */
PositionMap position_map(Arena *arena, const Patch *patch);
uint32_t position_to_ported(const PositionMap *self, uint32_t original);
uint32_t position_to_original(const PositionMap *self, uint32_t ported);
