/*
 * What an analysis has read besides its own text, so that a change on disk voids only the analyses
 * that it can affect. Names are kept as hashes: rarely, a change voids one that it cannot affect.
 */
#pragma once

#include "base/map.h"

typedef VEC(uint32_t) FileKeyVec;

/* Filled while one analysis runs; see project_log_dependencies(). Start zeroed. */
typedef struct {
  Arena arena;
  FileKeyVec files;
  Map words;
  bool has_list, has_every_text;
} DependencyLog;

/* Each of these takes NULL for the log, and then does nothing. */
void depend_on_file(DependencyLog *log, Str path);    /* and on any namesake that may replace it */
void depend_on_name(DependencyLog *log, Str written); /* of an include that leads to no file */
void depend_on_word(DependencyLog *log, Str word);    /* on any file that comes to have it */
void depend_on_list(DependencyLog *log);              /* on which sources there are */
void depend_on_every_text(DependencyLog *log);

typedef struct Dependencies Dependencies;

/* Packs the log, and releases it. Never returns NULL. Pair with free(). */
Dependencies *dependencies_from(DependencyLog *log);

/* Files that have changed on disk. Start zeroed, and release the arena. */
typedef struct {
  Arena arena;
  FileKeyVec rewritten, came_or_went;
  Map words; /* of the new texts */
} TreeChanges;

/* Reads the file, if it exists. */
void tree_changes_add(TreeChanges *self, Str path, bool came_or_went);

/* Whether the analysis may now give another result. */
bool tree_changes_affect(const TreeChanges *self, const Dependencies *dependencies);
