/* The files that one run works on: sources and build files, each with its project. */
#pragma once

#include "project/files/walk.h"
#include "project/project.h"

/* Someone else's code that is kept in the tree. */
typedef struct {
  Str folder;
  Str name;      /* "CUTLASS", or the folder's name */
  Str successor; /* of one of NVIDIA's libraries: what to use on ROCm; else empty */
  size_t files;
  bool is_ported; /* NVIDIA's libraries are not, unless Tree.with_vendored says so */
} Vendored;

typedef VEC(Vendored *) VendoredVec;

typedef struct {
  Str path;  /* absolute; empty for standard input */
  Str shown; /* as the user would write it */
  Project *project;
  const Vendored *vendored; /* NULL for the project's own */
  bool is_bystander;        /* not to be ported, but it may name a file that is renamed */

  Str text; /* of standard input, which can be read just once */

  /* What --verify has learnt. */
  RangeVec own_names;
  FindingVec compiler_findings;
} TreeFile;

typedef struct Tree {
  bool with_vendored;  /* set it before adding folders */
  Str base;            /* the nearest folder that holds all that was added */
  StrVec folders;      /* those that were added whole */
  VEC(TreeFile) files; /* without the vendored libraries that stay unported */
  VendoredVec vendored;
  StrVec others; /* the rest of the folders: neither sources nor build files, or unported */
  StrVec links;  /* the folders' symbolic links, which are not followed */
  OmissionVec omissions;
  Project *walked_project;  /* of the first folder, whose settings serve for what is not ported */
  Map nested_roots;         /* the set of folders below that may be the root of another project */
  ProblemVec problems;      /* folders that could not be listed */
  Map listed;               /* the paths of `files` */
  const struct Tree *whole; /* the project that the bystanders are from; else NULL */
} Tree;

/* Whether a file of this name is a source or a build file. */
bool is_portable(Str name);

/* Adds the files below `folder`, which the user wrote as `shown`. */
void tree_add_folder(Arena *arena, Tree *self, Project *project, Str folder, Str shown);
void tree_add_file(Arena *arena, Tree *self, Project *project, Str path, Str shown);

/* The innermost folder above `path` that the walk found to have settings; else empty. */
Str tree_nested_root(const Tree *self, Str path);

/* Adds the project's other files, as bystanders. */
void tree_add_bystanders(Arena *arena, Tree *self, Project *project);

/* For Batch.order. A header that has its turn before those that include it is parsed just once. */
const size_t *tree_work_order(Arena *arena, const Tree *self);

/* Unsaved text counts. NULL on success; else why the file cannot be ported, as a phrase. */
const char *tree_read(Arena *arena, const TreeFile *file, Str *text);

/* The same, and sets `utf16` to the bytes that the text was decoded from, if any. */
const char *tree_read_encoded(Arena *arena, const TreeFile *file, Str *text, Str *utf16);

const Analysis *tree_analyze(Arena *arena, const TreeFile *file, Str text);
