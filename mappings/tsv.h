/* Tab-separated text, as an editor or a spreadsheet saves it. */
#pragma once

#include "base/vec.h"

typedef struct {
  Str text; /* unquoted and trimmed */
  Range range;
} TsvCell;

typedef struct {
  VEC(TsvCell) cells;
  bool unclosed_quote; /* in the last cell, which then ends with its line */
} TsvRecord;

typedef struct {
  Arena *arena;
  Str text;
  uint32_t offset;
} TsvReader;

TsvReader tsv_open(Arena *arena, Str text);

/* Reads the next record that has any text, reusing the storage of `record`. False at the end. */
bool tsv_next(TsvReader *self, TsvRecord *record);
