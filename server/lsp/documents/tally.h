/* What is left to port, in figures and in words. The status, the lens and a port's message share
 * it. */
#pragma once

#include "engine/choose_fixes.h"
#include "protocol/json_writer.h"

/* Of the findings that `patch` leaves. */
Tally tally_after(Arena *arena, const Patch *patch, const Analysis *analysis);

void tally_add(Tally *self, const Tally *other);
void tally_add_findings(Tally *self, const FindingVec *findings);

/* Whether a port with the safe fixes leaves something here that someone should look at. */
bool finding_needs_person(const Finding *finding);

/* How many findings do. */
static inline size_t tally_for_person(const Tally *self) { return self->review + self->manual; }

/* "12 automatic, 3 by hand". */
Str tally_text(Arena *arena, const Tally *self);

/* The object that docs/dev/protocol.md calls a Tally. */
void put_tally(JsonWriter *out, const char *key, const Tally *self);
