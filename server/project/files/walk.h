/* Lists the files of a tree. */
#pragma once

#include "project/files/problem.h"

/* A file by which `hipls port --out` marks its tree as build output. */
#define OUTPUT_MARK ".hipls-out"

typedef enum { OMITTED_EXCLUDED, OMITTED_IGNORED, OMITTED_HIDDEN } OmissionCause;

/* A file, or a whole folder, that the walk left out. */
typedef struct {
  Str path;
  OmissionCause cause;
  bool is_folder;
} Omission;

typedef VEC(Omission) OmissionVec;

/* What a walk met besides the wanted files. */
typedef struct {
  StrVec others;         /* regular files */
  StrVec links;          /* to files or folders */
  StrVec checkouts;      /* folders with a .git of their own */
  StrVec configured;     /* folders that may be the root of another project */
  OmissionVec omissions; /* without build output, caches and the data of version control */
} WalkExtras;

typedef struct {
  Str root;               /* the .gitignore files from here down count */
  const StrVec *excludes; /* more such patterns, relative to `root` */
  bool (*wants)(Str file_name);
  size_t most_entries;  /* 0 for no limit */
  WalkExtras *extras;   /* may be NULL */
  bool ignores_nothing; /* it takes hidden files too, and reads no .gitignore */
} Walk;

/* Whether a walk would skip it as a build folder, a cache or a virtual environment. */
bool folder_is_build_output(Arena *arena, Str folder);

/*
 * The wanted files below `folder`, sorted. It skips hidden files, build output, and the hidden
 * folders and ignored files that git does not track. It follows no link, so it cannot loop or leave
 * the tree. `problems` may be NULL.
 */
StrVec walk_files(Arena *arena, const Walk *walk, Str folder, ProblemVec *problems);
