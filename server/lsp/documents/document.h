/* A text as the client sees it, open or read from its file, and the findings in it. */
#pragma once

#include "engine/choose_fixes.h"
#include "lsp/documents/projects.h"

/* By the file's name alone. */
Language language_of(Str path);

/* Adds a document to the client's. `language_id` counts where the name does not tell. */
Document *document_open(Client *client, Str uri, Str language_id, Str text);

/* Frees it. Returns whether other documents may include it, and need to be analysed again. */
bool document_close(Document *self);

/* NULL unless open. */
Document *document_with_uri(const Client *client, Str uri);
Document *document_with_path(const Client *client, Str path);

/* A closed file, as the client would hold it. See `refusal`. Pair with document_free(). */
Document *document_load(Client *client, Str path);
void document_free(Document *self);

/* The same, from the file's bytes. */
Document *document_of_bytes(Client *client, Str path, Str bytes);

/* A patch of the bytes that the document was made of, as a patch of its text. */
Patch document_adopt_patch(Arena *arena, const Document *self, Str bytes, const Patch *patch);

/* Replaces part of an open text. After the last edit of a message, call document_commit(). */
void document_edit(Document *self, Range range, Str text);

/* Returns the same as document_close(). */
bool document_commit(Document *self, int64_t version);

/* The same project that the command line picks for the file. See configuration_project(). */
Project *document_project(const Document *self);

/* Made up for a buffer that has no file. */
Str document_path(Arena *arena, const Document *self);

static inline const Settings *document_settings(const Document *self) {
  return project_settings(document_project(self));
}

/*
 * The findings to show: the engine's and the compiler's. Like the next, it is made on demand
 * and lasts until the present callback returns or anything changes.
 */
const Analysis *document_analysis(Document *self);

/* What `hipls port` sees. It never depends on timing, so every bulk port starts here. */
const Analysis *document_plain_analysis(Document *self);

/*
 * Shows what the compiler found in the present revision, in place of what it found before. Takes
 * over their arena.
 */
void document_set_compiler_findings(Document *self, CompilerFindings compiler_findings);

/* Forgets the analyses of the open documents. See reload_documents(). */
void documents_invalidate(Client *client);

/* The open files as they are now. Pair with buffers_release(). */
Buffers documents_share(const Client *client);

/* Frees the analyses of all but the few documents that were used last. */
void documents_trim(Client *client);

/* The same, and frees the client's scratch memory. Call it after each piece of work. */
void documents_tidy(Client *client);

/* Why the document cannot be edited, as a phrase; else NULL. */
const char *document_obstacle(const Document *self);

/* The URI of a file: as the client spelt it, if it is open. */
Str client_uri(Arena *arena, const Client *self, Str path);
