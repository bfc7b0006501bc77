/*
 * The record of one run, from which it can be taken back: ROOT/.hipls-undo/NUMBER.run. It is on
 * the disk before the run touches anything else. docs/dev/stored-formats.md gives the format, which
 * every later release must read.
 */
#pragma once

#include "project/settings.h"

#define JOURNAL_FOLDER ".hipls-undo"

/* Enough to know a text again. */
typedef struct {
  uint64_t size, hash;
} Fingerprint;

Fingerprint fingerprint_of(Str text);

static inline bool fingerprint_matches(Fingerprint self, Str text) {
  return self.size == text.len && self.hash == fingerprint_of(text).hash;
}

/* Paths are absolute here, and have no links in them. */
typedef struct {
  Str path;
  Str new_path;    /* empty unless the run renames the file */
  bool is_new;     /* the run creates it */
  bool has_backup; /* the run creates its backup */
  int mode;
  Str before;
  Fingerprint after;
} Record;

typedef struct {
  Str root, folder;
  unsigned number; /* of the last run; 0 when there is none */
  VEC(Record) records;
  int lock;
} Journal;

/* Locks out other runs until journal_close(). Returns 0 or a negative libuv code. */
int journal_open(Arena *arena, Journal *self, Str root);

/* Removes the folder too, once it holds no run. */
void journal_close(Arena *arena, Journal *self);

Str journal_path(Arena *arena, const Journal *self);

/* Reads the records of run `number`. NULL on success; else why not, as a phrase. */
const char *journal_load(Arena *arena, Journal *self);
int journal_save(Arena *arena, const Journal *self);

/* Where a record's file, or its backup, waits to be renamed into place. */
Str journal_staging_path(Arena *arena, const Journal *self, const Record *record, bool is_backup);
void journal_clear_staging(Arena *arena, const Journal *self);

/* Whether `path` is one that a run may write: below the root, through no link, and not git's. */
bool journal_may_write(Arena *arena, const Journal *self, Str path);
