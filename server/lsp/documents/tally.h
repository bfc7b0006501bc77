/* What is left to port, in figures and in words. The status, the lens and a port's message share
 * it. */
#pragma once

#include "engine/choose_fixes.h"
#include "protocol/json_writer.h"

/* The engine's tally, and the errors that have no fix. */
typedef struct {
  Tally tally;
  size_t blockers;
} Standing;

Standing standing_of(const Analysis *analysis);

/* Of the findings that `patch` leaves. */
Standing standing_after(Arena *arena, const Patch *patch, const Analysis *analysis);

void standing_add(Standing *self, const Standing *other);
void standing_add_findings(Standing *self, const FindingVec *findings);

/* Whether a port with the safe fixes leaves something here that someone should look at. */
bool finding_needs_person(const Finding *finding);

/* How many findings do. */
static inline size_t standing_for_person(const Standing *self) {
  return self->tally.review + self->tally.manual;
}

/* "12 automatic, 3 by hand". */
Str standing_text(Arena *arena, const Standing *self);

void put_tally(JsonWriter *out, const char *key, const Standing *self);
