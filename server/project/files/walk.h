/* Lists the files of a tree. */
#pragma once

#include "project/settings.h"

/* A file by which `hipls port --out` marks its tree as build output. */
#define OUTPUT_MARK ".hipls-out"

/* What a walk met besides the wanted files. */
typedef struct {
  StrVec others;     /* regular files */
  StrVec links;      /* to files or folders */
  StrVec checkouts;  /* folders with a .git of their own */
  StrVec configured; /* folders that may be the root of another project */
} WalkExtras;

typedef struct {
  Str root;               /* the .gitignore files from here down count */
  const StrVec *excludes; /* more such patterns, relative to `root` */
  bool (*wants)(Str file_name);
  size_t most_entries; /* 0 for no limit */
  WalkExtras *extras;  /* may be NULL */
} Walk;

/*
 * The wanted files below `folder`, sorted. It passes over hidden folders, build output and what is
 * ignored, and follows no link, so it cannot loop or leave the tree. `problems` may be NULL.
 */
StrVec walk_files(Arena *arena, const Walk *walk, Str folder, ProblemVec *problems);
