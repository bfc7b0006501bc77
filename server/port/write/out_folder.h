/* Writes a tree anew in another folder, and touches only what differs there. */
#pragma once

#include "port/file_set.h"

typedef struct {
  Str from, to;
  bool with_all_files; /* or else, of Tree.others, just what a build may well need */

  /* Private. */
  Map folders; /* of `from`, to what became of each */
} Mirror;

/*
 * Creates the folders for the tree's files. If `to` lies in the project at `root`, later walks pass
 * over it. NULL on success; else why `to` will not do, as a phrase.
 */
const char *mirror_prepare(Arena *arena, Mirror *self, const Tree *tree, Str root);

/* Where `path`, a file below `from`, goes. */
Str mirror_path(Arena *arena, const Mirror *self, Str path);

/* On any thread. A new file takes the mode of `model`. NULL on success; else why not. */
const char *mirror_write(Arena *scratch, const Mirror *self, Str path, Str model, Str text);

/* Copies the files that are not ported, and the links. Returns how many files it left out. */
size_t mirror_copy_rest(Arena *arena, Mirror *self, const Tree *tree, ProblemVec *problems);
