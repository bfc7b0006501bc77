/* The result of checking one file. engine/analysis.h makes it. */
#pragma once

#include "edits/finding.h"
#include "edits/rule.h"
#include "syntax/source.h"

typedef struct HeaderStyle HeaderStyle;

/* A name or header that is CUDA's, outside code that is kept for NVIDIA. */
typedef struct {
  Range range;
  const Mapping *row;
} NameUse;

typedef struct Placement Placement;

/* Lives in the arena. Borrows the source and the options, but nothing from the index. */
typedef struct {
  Str path;
  const Source *source;
  const Options *options;
  FindingVec findings; /* by position; the silenced ones are left out */
  VEC(NameUse) names;  /* by position */
  const Placement *placement;
  const HeaderStyle *header_style; /* or NULL */
} Analysis;

/* `self` with findings from elsewhere among its own. `more` may be in any order. */
const Analysis *analysis_with(Arena *arena, const Analysis *self, const FindingVec *more);

/* The CUDA name at `offset`, or NULL. */
const NameUse *analysis_name_at(const Analysis *self, uint32_t offset);

typedef struct {
  size_t findings;
  size_t automatic; /* have a safe fix */
  size_t review;    /* have a fix that a person should check */
  size_t manual;    /* errors and warnings with no fix */
  size_t blockers;  /* the errors among those */
} Tally;

Tally analysis_tally(const Analysis *self);

/* Puts findings in the order of Analysis.findings: by position, then by code and message. */
void sort_findings(Arena *arena, FindingVec *findings);
