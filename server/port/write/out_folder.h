/* Writes a tree anew in another folder. It replaces only files that are as it left them. */
#pragma once

#include "port/file_set.h"
#include "port/write/transaction.h"

/* The new port of a file that the user has edited gets this ending. */
#define NEW_PORT_SUFFIX ".hipls-new"

typedef struct {
  Arena *arena;
  const FileSet *file_set;
  Str to;
  bool with_all_files; /* or else, of FileSet.others, just what a build may well need */
  bool forces;         /* replace the user's files too */

  /* Results. */
  ProblemVec conflicts; /* the user's files, which lack a change of the source */
  ProblemVec notes;
  size_t left_out; /* files that only `with_all_files` copies */

  /* Private. */
  Str real_to;
  bool needs_mark;
  Map folders; /* below `to`, to what becomes of each */
  Map manifest;
  FileWriteVec writes;
  ProblemVec failures;
} OutFolder;

/*
 * Changes nothing. If `to` lies in the project at `root`, later walks will skip it. NULL on
 * success; else why `to` will not do, as a phrase.
 */
const char *out_folder_open(OutFolder *self, Str root);

/* Plans `text`, which it copies, for the place of `path`. A new file gets `mode`. False if the
 * user's file stays there. */
bool out_folder_add(OutFolder *self, Str path, Str text, int mode);

/* Adds the files that are not ported and the links, and writes all as one run in `to`'s journal. */
WriteResult out_folder_write(OutFolder *self, unsigned jobs);
