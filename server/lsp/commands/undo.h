/* What it takes to undo one port. */
#pragma once

#include "lsp/documents/document.h"
#include "port/write/in_place.h"

typedef struct Undo Undo;

/* Counted references. */
Undo *undo_new(void);
Undo *undo_retain(Undo *self);
void undo_release(Undo *self); /* takes NULL */

/* Takes over the arena that holds the texts of all changes yet to be noted, which spares their
 * copies. */
void undo_adopt_texts(Undo *self, Arena *arena);

/*
 * Returns a copy that lasts as long as the record. `known` is the document whose text is the
 * change's `before`, or NULL if those are a file's bytes. `is_written` says that the server makes
 * the change.
 */
const Change *undo_note(Undo *self, const Change *change, const Document *known, bool is_written);

/* These two are for any thread. */

/* Makes the server's changes in the workspace's `folders`, on record for `hipls undo` too, as the
 * server may not live on. */
ProblemVec undo_write_port(Arena *arena, Undo *self, const StrVec *folders,
                           const ChangeVec *writes);

/* Makes the server's changes that undo that port, and takes it off the record. */
ProblemVec undo_write_reversal(Arena *arena, const Undo *self, const ChangeVec *writes);
