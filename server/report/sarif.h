/* Findings as SARIF 2.1.0, written a piece at a time: the opening, the results, the closing. */
#pragma once

#include "base/map.h"
#include "edits/analysis.h"
#include "port/unported.h"
#include "project/settings/settings.h"
#include "report/listing.h"

/* Ends inside the array of results. Files below `root` are named relative to it. */
Str sarif_opening(Arena *arena, Str root);

/* One file, while its results are written. */
typedef struct {
  Str root, path;
  const Lines *lines;
  const Analysis *analysis; /* that the findings are of; NULL leaves their fixes out */

  /* Private; start them zeroed. They spare a line with many findings as many passes. */
  uint32_t offset, column;
  uint32_t hashed_line; /* from 1 */
  uint64_t line_hash;
  Map fingerprints;   /* to a size_t*: how many results have had it */
  FindingVec *groups; /* by number, the findings that have a fix in it; NULL until needed */
} SarifFile;

/* A new reference. Give a file's findings in order, and with the same arena. */
json_t *sarif_result(Arena *arena, SarifFile *file, const Finding *finding);

/* `skipped` are the files that could not be checked. */
Str sarif_closing(Arena *arena, Str root, const ProblemVec *skipped, const UnportedVec *unported);
