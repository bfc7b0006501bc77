/* Takes one record back, from whatever state a port or an earlier try at this was left in. */
#pragma once

#include "port/write/journal.h"

typedef enum {
  HOLDS_ORIGINAL, /* the port never reached it, or was taken back */
  HOLDS_PORT,     /* also in part */
  HOLDS_NOTHING,  /* the user moved or deleted it */
  HOLDS_OTHER,    /* the user changed it */
} Holding;

typedef struct {
  Holding holding;
  Str path;     /* where the file is: under its old name or its new one */
  Str bytes;    /* `.ptr` is NULL unless they could be read */
  Str original; /* what a restoration writes */
} DiskState;

/* Reads the record's file, and changes nothing. The texts live in `arena`, or are the record's. */
DiskState restore_inspect(Arena *arena, const Record *record);

/* Removes the backup that the port made, if nobody has changed it. */
void restore_remove_backup(Arena *arena, const Record *record);

/*
 * Puts the original back; `state` must not be HOLDS_OTHER. A folder stays unless it is empty.
 * Returns 0 or a negative libuv code.
 */
int restore_record(Arena *arena, const JournalRun *run, const Record *record,
                   const DiskState *state);

/* Removes the root and those of its parents that the run created, if they are empty. */
void restore_remove_created_root(Str root, unsigned created_folders);
