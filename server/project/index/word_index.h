/* Which files may have which words, so that many searches of a tree read it once. */
#pragma once

#include "base/vec.h"

/* A Bloom filter of one file's words. Zeroed, it has none. */
typedef struct {
  uint64_t *cells;
  size_t count;
} WordFilter;

typedef struct {
  WordFilter words;
  uint64_t stamp; /* of the file, as it was read */
} IndexedFile;

/* Start it zeroed. It serves one list of paths; release its arena and zero it for another. */
typedef struct {
  Arena arena;
  IndexedFile *files;
  size_t cell_count, stale_cell_count; /* in the arena; those of replaced filters are stale */
  bool is_current;                     /* clear it when a file may have changed on disk */
} WordIndex;

/* Reads the files that it has not read as they now are, unless `is_current` is set. */
void word_index_update(WordIndex *self, const StrVec *paths);

/* Those of `paths` that have the word on disk, and a few others, in order. Update it first. */
StrVec word_index_find(Arena *arena, const WordIndex *self, const StrVec *paths, Str word);
