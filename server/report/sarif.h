/* Findings as SARIF 2.1.0, written a piece at a time: the opening, the results, the closing. */
#pragma once

#include "port/unported.h"
#include "project/settings/settings.h"
#include "report/listing.h"

/* Ends inside the array of results. Files below `root` are named relative to it. */
Str sarif_opening(Arena *arena, Str root);

/* Counts a line's UTF-16 units once, however many findings it has. Zero the last two. */
typedef struct {
  Str root, path;
  const Lines *lines;
  uint32_t offset, column;
} SarifFile;

/* A new reference. Give a file's findings in order. */
json_t *sarif_result(Arena *arena, SarifFile *file, const Finding *finding);

/* `skipped` are the files that could not be checked. */
Str sarif_closing(Arena *arena, Str root, const ProblemVec *skipped, const UnportedVec *unported);
