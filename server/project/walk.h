/* Lists the files of a tree. */
#pragma once

#include "project/settings.h"

typedef struct {
  Str root;               /* the .gitignore files from here down count */
  const StrVec *excludes; /* more such patterns, relative to `root` */
  bool (*wants)(Str file_name);
  size_t most_entries; /* 0 for no limit */
} Walk;

/*
 * The wanted files below `folder`, sorted. It passes over hidden folders, build output and what is
 * ignored, and follows no link, so it cannot loop or leave the tree. `problems` may be NULL.
 */
StrVec walk_files(Arena *arena, const Walk *walk, Str folder, ProblemVec *problems);
