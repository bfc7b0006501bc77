/* Patterns as in .gitignore. */
#pragma once

#include "base/vec.h"

typedef struct {
  Str text;          /* without the marks that the flags stand for */
  bool is_exception; /* "!" */
  bool is_for_folders;
  bool is_anchored; /* matches the path from the list's folder, and not just a name */
} IgnorePattern;

/* The patterns of one folder, and through `outer` those of the folders above it. */
typedef struct IgnoreList {
  Str folder;
  VEC(IgnorePattern) patterns;
  const struct IgnoreList *outer;
} IgnoreList;

/* Borrows `line`, which may also be blank or a comment. */
void ignore_add(Arena *arena, IgnoreList *self, Str line);

/* `outer` with the patterns of the file `name` in `folder`, if it can be read. */
const IgnoreList *ignore_add_file(Arena *arena, const IgnoreList *outer, Str folder, Str name);

/* `self` may be NULL. Says nothing of the folders above `path`. */
bool is_ignored(const IgnoreList *self, Str path, bool is_folder);
