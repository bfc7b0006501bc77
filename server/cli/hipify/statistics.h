/* -print-stats, in the layout that scripts know from hipify-perl. */
#pragma once

#include "engine/choose_fixes.h"

/* Start it zeroed. */
typedef struct {
  size_t converted, lines, warnings;
  Map counts; /* "cudaFree => hipFree" to size_t* */
} Statistics;

/* Counts the fixes of one file, and its lines. */
void statistics_count(Arena *arena, Statistics *self, const Analysis *analysis, const Patch *patch);

void statistics_add(Arena *arena, Statistics *self, const Statistics *more);
Str statistics_text(Arena *arena, const Statistics *self, Str file);
