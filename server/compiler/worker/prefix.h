/*
 * A unit's first directives go into precompiled layers, and blanks take their place in its files.
 * This makes the answer look as if they had been parsed where they stand.
 */
#pragma once

#include "compiler/worker/unit.h"

/* Fills the unit's `layers` from its first request. */
void prefix_read(Unit *unit, const json_t *params);

/* Whether some layer holds a piece of the file that has this unit_state(). */
bool prefix_takes_from(const Unit *unit, uint64_t state);

/* The unit's files, without what the layers in use hold. Offsets and lines stay as they are. */
struct CXUnsavedFile *prefix_blanked_files(Arena *arena, const Unit *unit);

/* Whether the parse came to each blanked piece, and only once. If not, it is worthless. */
bool prefix_was_reached(const Unit *unit);

/* Adds what the layers found to `answer`, a JSON object, and moves each place in a layer back. */
Str prefix_complete_answer(Arena *arena, const Unit *unit, Str answer);
