/*
 * The edits of one command, on their way to the client. Once it has applied them, the server
 * writes the files that are left to it, on another thread, and answers the command with a
 * PortResult.
 */
#pragma once

#include "lsp/commands/undo.h"
#include "lsp/edits/workspace_edit.h"
#include "lsp/session/request.h"

typedef enum {
  DELIVERS_ACTION, /* the editor's own undo takes it back */
  DELIVERS_PORT,
  DELIVERS_UNDO,
} PendingEditKind;

typedef struct PendingEdit {
  Arena arena;
  EditSet edits;
  Undo *undo;         /* that a port makes, or that an undo follows */
  ChangeVec writes;   /* they borrow from `undo`; `after.ptr` is NULL for a file to delete */
  Str label, message; /* in `arena` */
  size_t fixed, left, ported_files;

  /* Private. */
  PendingEditKind kind;
  Request *request;
  uv_work_t writing;
  bool is_writing, is_applied;
  StrVec folders;      /* of the workspace, for the other thread */
  ProblemVec problems; /* of the writes */
  struct PendingEdit *next;
} PendingEdit;

/* False, having failed the call, if the client takes no edits or earlier ones are being written. */
bool pending_edit_is_possible(LspCall *call, PendingEditKind kind);

/* NULL unless it is possible. Else end with one of the next two. */
PendingEdit *pending_edit_new(LspCall *call, PendingEditKind kind, Str label);
void pending_edit_send(PendingEdit *self, LspCall *call);
void pending_edit_free(PendingEdit *self);

/* Adds a change to a port, for the client or the server to make. `known` is its file, or NULL. */
void pending_edit_add(PendingEdit *self, const Change *change, Document *known);

static inline size_t pending_edit_file_count(const PendingEdit *self) {
  return self->edits.file_count + self->writes.len;
}

/* Whether the client, and not the server, makes and removes new files. */
static inline bool client_creates_files(const Client *client) {
  return edit_set_can_create(client) && !client->leaves_closed_files;
}

/* Those that the client never answered. */
void deliveries_free(Client *client);
