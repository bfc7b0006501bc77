/* Patterns as in .gitignore. */
#pragma once

#include "base/vec.h"

/* The patterns of one folder, and through `outer` those of the folders above it. */
typedef struct IgnoreList {
  Str folder;
  StrVec patterns;
  const struct IgnoreList *outer;
} IgnoreList;

/* `outer` with the patterns of `folder`/.gitignore, if there are any. */
const IgnoreList *ignore_enter(Arena *arena, const IgnoreList *outer, Str folder);

/* `self` may be NULL. Says nothing of the folders above `path`. */
bool is_ignored(const IgnoreList *self, Str path, bool is_folder);
