/* Flattens edits that nest. Private to the engine. */
#pragma once

#include "edits/patch.h"

typedef struct {
  const Edit *edit;
  size_t owner; /* the caller's; among insertions at one offset, the lowest goes first */
} OwnedEdit;

typedef VEC(OwnedEdit) OwnedEditVec;

/* Outer edits before those inside them. The other two calls need this order. */
void edits_sort(OwnedEditVec *edits);

/* Sets `lost[owner]` for each edit that cannot be applied beside an earlier one. */
void edits_find_conflicts(Arena *arena, const OwnedEditVec *edits, bool *lost);

/* Fills `patch->edits`. Kept text that stays in its order stays outside the result's edits. */
void edits_compose(Arena *arena, const OwnedEditVec *edits, Str text, Patch *patch);
