/*
 * Writes a set of files wholly or not at all. If the process is killed, each file is whole, in its
 * old state or its new one, and an undo restores the tree.
 */
#pragma once

#include "port/write/journal.h"
#include "project/settings/settings.h"

/* A record that an editor carries out goes into the journal, and nothing is written for it. */
typedef struct {
  Record record;
  Str after;  /* the new bytes, or a link's target */
  Str copied; /* or else, the path of a file to copy */
} FileWrite;

typedef VEC(FileWrite) FileWriteVec;

typedef struct {
  Str root;            /* of the journal; it is created if need be */
  FileWriteVec writes; /* folders come before their files, and the last file appears first */
  uint64_t time;       /* see JournalRun; 0 for now */
  unsigned jobs;       /* 0 for one on each core */
} Transaction;

typedef struct {
  ProblemVec failures; /* if there are any, no file was changed */
  ProblemVec notes;    /* what the files lost by being replaced, and the like */
} WriteResult;

/*
 * Writes nothing outside the root, and fails if a file no longer holds what its record says that it
 * was.
 */
WriteResult transaction_commit(Arena *arena, const Transaction *transaction);
