/* The engine: text, options and facts go in, findings come out. It does no I/O and cannot fail. */
#pragma once

#include "edits/finding.h"
#include "edits/rule.h"
#include "model/file_summary.h"
#include "syntax/source.h"

typedef struct HeaderStyle HeaderStyle;

typedef struct {
  Str path; /* its ending tells a translation unit from a header; may be empty */
  const Source *source;
  const Options *options;
  const Index *index; /* NULL for a file that stands alone */
  /* From the compiler, in any order: names that are the project's, though they look like CUDA's. */
  RangeVec own_names;
  /* For a file that is not C++: runs in place of the rules. */
  void (*check)(Context *cx, const void *argument);
  const void *argument;
  HeaderStyle *header_style; /* for C++ in that style; `source` is then its view's */

  /* Of `source`, where the caller has them already. The result may then borrow from them. */
  const ParsedFile *parsed;
  const FileSummary *summary;
} AnalysisInput;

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

Analysis *analyze(Arena *arena, const AnalysisInput *input);

/* Without tokens or findings, for a file that glance.h has shown to be plain. */
Analysis *analysis_of_nothing(Arena *arena, Str path, Str text, const Options *options);

/* `self` with findings from elsewhere among its own. `more` may be in any order. */
const Analysis *analysis_with(Arena *arena, const Analysis *self, const FindingVec *more);

/* The CUDA name at `offset`, or NULL. */
const NameUse *analysis_name_at(const Analysis *self, uint32_t offset);

typedef struct {
  size_t findings;
  size_t automatic; /* have a safe fix */
  size_t review;    /* have a fix that a person should check */
  size_t manual;    /* errors and warnings with no fix */
} Tally;

Tally analysis_tally(const Analysis *self);
