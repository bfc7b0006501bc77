/*
 * The ports that can be undone below one root: ROOT/.hipls-undo/NUMBER.run. A run is on the disk
 * before it touches anything else. The manual's page on stored formats describes the file, which
 * every later release must read.
 */
#pragma once

#include "port/write/record.h"

#define JOURNAL_FOLDER ".hipls-undo"

typedef struct {
  Str root, folder;
  VEC(unsigned) numbers; /* of the runs when it was opened, rising */
  int lock;
} Journal;

/* For JournalRun.time. */
uint64_t journal_clock(void);

bool journal_exists(Arena *arena, Str root);

/* The nearest folder at or above `folder` that has a journal, within its checkout; else empty. */
Str journal_root_above(Arena *arena, Str folder);

/* The root whose journal takes a port of the files in `folder`. */
Str journal_root_for(Arena *arena, Str folder);

/* Locks out other processes until journal_close(). Returns 0 or a negative libuv code. */
int journal_open(Arena *arena, Journal *self, Str root);

/* Removes the folder too, once it holds no run. */
void journal_close(Arena *arena, Journal *self);

Str journal_run_path(Arena *arena, const Journal *self, unsigned number);

/* NULL on success; else why not, as a phrase. */
const char *journal_load(Arena *arena, const Journal *self, unsigned number, JournalRun *run);

/* Removes a run that has no records. Returns 0 or a negative libuv code. */
int journal_save(Arena *arena, const Journal *self, const JournalRun *run);

/* Where a record's file, or its backup, waits to be renamed into place. */
Str journal_staging_path(Arena *arena, const JournalRun *run, const Record *record, bool is_backup);
void journal_clear_staging(Arena *arena, const Journal *self, const JournalRun *run);

/* Whether `path` is one that a run may write: below the root, through no link, and not git's. */
bool journal_may_write(Arena *arena, const Journal *self, Str path);
