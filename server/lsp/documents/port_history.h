/*
 * Leads an editor's ports into the journal that `hipls undo` reads. A port of open files alone is
 * held in memory until one of them is saved, so that trying a port leaves nothing on the disk.
 */
#pragma once

#include "lsp/documents/document.h"
#include "port/write/transaction.h"

/* One record for each open document. That of a buffer with no file has the URI for its path. */
typedef struct UnsavedPort {
  Arena arena;
  RecordVec records;
  uint64_t time;
  struct UnsavedPort *earlier;
} UnsavedPort;

/* Takes over `arena`, which holds the records. */
void history_add_unsaved(Client *client, Arena *arena, RecordVec records);

/* Forgets the latest of those. */
void history_drop_unsaved(Client *client);

/* Moves them all into the journal, as a later port is about to. */
void history_flush(Client *client);

/* The open document that a record is about; else NULL. */
Document *history_document(Client *client, const Record *record);

/* Writes one port to the journal of each root that it covers, or to none. For any thread. */
WriteResult history_commit(Arena *arena, const StrVec *workspace_folders,
                           const FileWriteVec *writes, uint64_t time);

/* The roots that have a journal, for the workspace and for the open files. */
StrVec history_roots(Arena *arena, const Client *client);

/* An undo has given the editor the original of this real path, which is on record until it is
 * saved. */
void history_await_save(Client *client, Str root, Str path);

/* Call the second before the document is closed. */
void history_note_save(Document *document);
void history_note_close(Document *document);

/* Looks at the disk again, for history_can_undo(). */
void history_refresh(Client *client);
bool history_can_undo(const Client *client);
