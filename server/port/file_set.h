/* The files that one run works on: sources and build files, each with its project. */
#pragma once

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

  /* What --verify has learnt. */
  Str text; /* of standard input, which can be read just once */
  RangeVec own_names;
  FindingVec compiler_findings;
} TreeFile;

typedef struct {
  bool with_vendored;  /* set it before adding folders */
  Str base;            /* the nearest folder that holds all that was added */
  StrVec folders;      /* those that were added whole */
  VEC(TreeFile) files; /* without the vendored libraries that stay unported */
  VendoredVec vendored;
  StrVec others;       /* the rest of the folders: neither sources nor build files, or unported */
  StrVec links;        /* the folders' symbolic links, which are not followed */
  Map nested_roots;    /* the set of folders below that may be the root of another project */
  ProblemVec problems; /* folders that could not be listed */
  Map listed;          /* the paths of `files` */
} Tree;

/* All below the project's root, shown relative to it. It walks the disk anew. */
Tree tree_of_project(Arena *arena, Project *project);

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

const Analysis *tree_analyze(Arena *arena, const TreeFile *file, Str text);
