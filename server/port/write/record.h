/* What one port did to one path, and all that it takes to undo that. */
#pragma once

#include "edits/patch.h"
#include "port/write/fingerprint.h"

#define BACKUP_SUFFIX ".prehip"

/* These numbers are stored. */
typedef enum {
  RECORD_PORTED = 0,  /* no undo has dealt with it */
  RECORD_KEPT = 1,    /* an undo kept the file, and told the user to move it away */
  RECORD_MISSING = 2, /* an undo found that the user had moved or deleted the file */
  RECORD_UNSAVED = 3, /* an undo restored it in an editor, which has not saved it yet */
} RecordState;

typedef struct {
  Str path;              /* absolute, with no link among its folders */
  Str new_path;          /* empty unless the port renames the file */
  FileType was, becomes; /* never FILE_SPECIAL */
  Str before;            /* the original's bytes, or its target */
  Fingerprint after;
  int mode;        /* of the original; else of the new file */
  bool has_backup; /* the port creates it */
  RecordState state;

  /* Only where an editor makes the change, and chooses the bytes that it saves. */
  Patch edits;       /* of editor_plain_text(before); nothing but `.edits` is set */
  Fingerprint saved; /* the file at the time, which lacks any unsaved text that `before` has */
} Record;

typedef VEC(Record) RecordVec;

/* One port, as far as it lies below one root. */
typedef struct {
  unsigned number;
  uint64_t time;            /* in microseconds; the same in each root that a port covers */
  unsigned created_folders; /* how many of the root and its parents the port created */
  RecordVec records;
} JournalRun;

static inline bool record_is_by_editor(const Record *self) { return self->edits.edits.len > 0; }

static inline Str record_final_path(const Record *self) {
  return self->new_path.len ? self->new_path : self->path;
}
