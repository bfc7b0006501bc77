/* The files that one run works on: sources and build files, each with its project. */
#pragma once

#include "port/vendored.h"
#include "project/files/walk.h"
#include "project/project.h"

typedef struct {
  Str path;  /* absolute; empty for standard input */
  Str shown; /* as the user would write it */
  Project *project;
  const Vendored *vendored; /* NULL for the project's own */
  bool is_bystander;        /* not to be ported, but it may name a file that is renamed */

  Str text; /* if set, the file is not read again: standard input, or what the compiler saw */

  /* What the compiler check has learnt. */
  RangeVec own_names;
  FindingVec compiler_findings;
} FileSetItem;

typedef struct FileSet {
  bool with_vendored;     /* set it before adding folders */
  Str base;               /* the nearest folder that holds all that was added */
  StrVec folders;         /* those that were added whole */
  VEC(FileSetItem) files; /* without the vendored libraries that stay unported */
  VendoredVec vendored;
  StrVec others; /* the rest of the folders: neither sources nor build files, or unported */
  StrVec links;  /* the folders' symbolic links, which are not followed */
  OmissionVec omissions;
  Project *walked_project; /* of the first folder, whose settings serve for what is not ported */
  Map nested_roots;        /* the set of folders below that may be the root of another project */
  ProblemVec problems;     /* folders that could not be listed */
  Map listed;              /* the paths of `files` */
  const struct FileSet *whole; /* the project that the bystanders are from; else NULL */
} FileSet;

/* Whether a file of this name is a source or a build file. */
bool is_portable(Str name);

/* Adds the files below `folder`, which the user wrote as `shown`. */
void file_set_add_folder(Arena *arena, FileSet *self, Project *project, Str folder, Str shown);
void file_set_add_file(Arena *arena, FileSet *self, Project *project, Str path, Str shown);

/* The innermost folder above `path` that the walk found to have settings; else empty. */
Str file_set_nested_root(const FileSet *self, Str path);

/* Adds the project's other files, as bystanders. */
void file_set_add_bystanders(Arena *arena, FileSet *self, Project *project);

/* For Batch.order. A header that has its turn before those that include it is parsed just once. */
const size_t *file_set_work_order(Arena *arena, const FileSet *self);

/* Unsaved text counts. NULL on success; else why the file cannot be ported, as a phrase. */
const char *file_set_read(Arena *arena, const FileSetItem *file, Str *text);

/* The same, and sets `utf16` to the bytes that the text was decoded from, if any. */
const char *file_set_read_encoded(Arena *arena, const FileSetItem *file, Str *text, Str *utf16);

/* `text` is what file_set_read() gave. Never NULL; the result lives in `arena`. */
const Analysis *file_set_analyze(Arena *arena, const FileSetItem *file, Str text);
