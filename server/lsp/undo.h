/* What it takes to undo one port. */
#pragma once

#include "engine/patch.h"
#include "lsp/document.h"

typedef struct Undo Undo;

Undo *undo_new(void);
void undo_free(Undo *self); /* takes NULL */

/* These copy what they are given. */
void undo_note_edits(Undo *self, const Document *document, const Patch *patch);
void undo_note_creation(Undo *self, Str path, Str text);
