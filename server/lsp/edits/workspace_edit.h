/* Edits to several files, as a WorkspaceEdit in the richest form that the client declared. */
#pragma once

#include "engine/choose_fixes.h"
#include "lsp/documents/document.h"

typedef struct {
  Arena *arena;
  Client *client;
  JsonWriter out;
  StrVec uris; /* of the texts that are edited or created */
  size_t file_count;
  bool has_reviews;
} EditSet;

/* An empty set, in `arena`. Finish it with edit_set_end(). */
EditSet edit_set_begin(Arena *arena, Client *client);

/*
 * Adds the patch's own edits; each document may be added once. Those for which `needs_review` is
 * set are annotated for confirmation. It may be NULL, and must be unless client_confirms_edits().
 */
void edit_set_add_edits(EditSet *self, Document *document, const Patch *patch,
                        const bool *needs_review);

/* The same with no annotations, and with the edits that the patch makes to other files. */
void edit_set_add_patch(EditSet *self, Document *document, const Patch *patch);

/* One edit, of the lines in which `text` differs from the document. */
void edit_set_replace_text(EditSet *self, Document *document, Str text);

/* It needs client_creates_files(). */
void edit_set_create_file(EditSet *self, Str path, Str text);

/* The JSON. */
Str edit_set_end(EditSet *self);
