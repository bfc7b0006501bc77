/* Which files have which words, so that many searches of a tree read it once. */
#pragma once

#include "base/vec.h"

typedef struct {
  uint32_t hash, file;
} WordUse;

/* Start zeroed, add the files by rising number, and finish it before any search. */
typedef struct {
  Arena arena;
  VEC(WordUse) uses;
} WordIndex;

typedef VEC(uint32_t) FileNumberVec;

void word_index_add(WordIndex *self, uint32_t file, Str text);
void word_index_finish(WordIndex *self);

/* In rising order. Rarely, one lacks the word after all. */
FileNumberVec word_index_find(Arena *arena, const WordIndex *self, Str word);
