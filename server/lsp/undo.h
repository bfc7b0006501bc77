/* What it takes to undo one port. */
#pragma once

#include "lsp/document.h"
#include "tree/writer.h"

typedef struct Undo Undo;

Undo *undo_new(void);
void undo_free(Undo *self); /* takes NULL */

/*
 * These copy what they are given. `document` and `patch` are the change as the client sees it;
 * `is_written` says that the server makes it.
 */
void undo_note_edits(Undo *self, const Change *change, const Document *document, const Patch *patch,
                     bool is_written);
void undo_note_creation(Undo *self, const Change *change);

/* These two are for any thread. */

/* Makes the server's changes in the workspace's `folders`, on record for `hipls undo` too, as the
 * server may not live on. */
ProblemVec undo_write_port(Arena *arena, Undo *self, const StrVec *folders,
                           const ChangeVec *writes);

/* Makes the server's changes that undo that port, and takes it off the record. */
ProblemVec undo_write_reversal(Arena *arena, const Undo *self, const ChangeVec *writes);
