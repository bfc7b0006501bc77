/*
 * Which files git tracks. The index is read here because running git would run the programs that
 * the checkout's own configuration names.
 */
#pragma once

#include "base/vec.h"

typedef struct {
  Str top;      /* of the checkout; empty outside one */
  StrVec paths; /* relative to `top`, sorted */
} GitIndex;

/* Of the checkout that holds `folder`. An index that is missing or damaged tracks what was read. */
GitIndex git_index_load(Arena *arena, Str folder);

/*
 * Appends the paths in an index file of version 2, 3 or 4, whose object names have `hash_size`
 * bytes. Returns the object name of the shared index that it extends, in hexadecimal, or else
 * empty.
 */
Str git_index_parse(Arena *arena, Str bytes, size_t hash_size, StrVec *paths);

/* Whether git tracks the absolute `path`, or any file below it. */
bool git_index_tracks(Arena *scratch, const GitIndex *self, Str path);
