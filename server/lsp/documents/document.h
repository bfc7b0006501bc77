/* A text as the client sees it, open or read from its file, and the findings in it. */
#pragma once

#include "engine/choose_fixes.h"
#include "lsp/documents/compiler_findings.h"
#include "lsp/documents/parse_scheduler.h"
#include "lsp/documents/tally.h"
#include "lsp/session/server.h"
#include "project/project.h"
#include "protocol/text.h"

typedef enum { LANGUAGE_NONE, LANGUAGE_SOURCE, LANGUAGE_BUILD } Language;

typedef struct Document {
  Client *client;
  Str uri;  /* as the client spelt it */
  Str path; /* empty for a buffer that has no file */
  Language language;
  Text *text;
  bool is_open;
  int64_t version;     /* the client's */
  uint32_t revision;   /* ours, to tell its texts apart; of a closed file, a hash */
  const char *refusal; /* why the text is not analysed, or NULL */
  bool is_out_of_step; /* an edit was lost, so no edit of ours can be trusted */
  bool is_raw;         /* closed, and text_is_raw() */
  Str workspace;       /* where set, the root of its project if nothing marks one */

  enum { SHOWN, NEEDS_RECHECK, NEEDS_PUBLISHING } state; /* of its diagnostics */
  uint32_t diagnostics_hash;
  Tally tally; /* when they were last made */
  CompilerFindings compiler_findings;
  Parsing parsing;

  /* Private. */
  Arena names, analyses;
  const Analysis *plain, *merged;
  uint32_t last_used;
  bool is_host_code;
} Document;

typedef VEC(Document *) DocumentVec;

Language language_of(Str path);

/* Adds a document to the client's. `language_id` counts where the name does not tell. */
Document *document_open(Client *client, Str uri, Str language_id, Str text);
void document_close(Document *self);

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
void document_commit(Document *self, int64_t version);

/* The same project that the command line picks for the file. See configuration_project(). */
Project *document_project(const Document *self);

/* Made up for a buffer that has no file. */
Str document_path(Arena *arena, const Document *self);

static inline const Settings *document_settings(const Document *self) {
  return project_settings(document_project(self));
}

/*
 * The findings to show: the engine's, refined by the compiler. Like the next, it is made on demand
 * and lasts until the present callback returns or anything changes.
 */
const Analysis *document_analysis(Document *self);

/* What `hipls port` sees. It never depends on timing, so every bulk port starts here. */
const Analysis *document_plain_analysis(Document *self);

/*
 * Shows what the compiler found in the present revision, in place of what it found before. Takes
 * over the refinement's arena.
 */
void document_set_compiler_findings(Document *self, CompilerFindings compiler_findings);

/* Something that the open documents depend on has changed. */
void documents_invalidate(Client *client);

/* The open files as they are now. Pair with buffers_release(). */
Buffers documents_share(const Client *client);

/* Frees the analyses of all but the few documents that were used last. */
void documents_trim(Client *client);

/* Why the document cannot be edited, as a phrase; else NULL. */
const char *document_obstacle(const Document *self);
