/*
 * The edits of one command, on their way to the client. Once it has applied them, the server
 * writes the files that are left to it, on another thread, and answers the command with a
 * PortResult.
 */
#pragma once

#include "lsp/call.h"
#include "lsp/edit_set.h"
#include "lsp/undo.h"

typedef enum {
  DELIVERS_ACTION, /* the editor's own undo takes it back */
  DELIVERS_PORT,
  DELIVERS_UNDO,
} DeliveryKind;

typedef struct Delivery {
  Arena arena;
  EditSet edits;
  Undo *undo;         /* that a port makes, or that an undo follows */
  ChangeVec writes;   /* they borrow from `undo`; `after.ptr` is NULL for a file to delete */
  Str label, message; /* in `arena` */
  size_t fixed, left, ported_files;

  /* Private. */
  DeliveryKind kind;
  Request *request;
  uv_work_t writing;
  bool is_writing, is_applied;
  StrVec folders;      /* of the workspace, for the other thread */
  ProblemVec problems; /* of the writes */
  struct Delivery *next;
} Delivery;

/* False, having failed the call, if the client takes no edits or earlier ones are being written. */
bool delivery_is_possible(LspCall *call, DeliveryKind kind);

/* NULL unless it is possible. Else end with one of the next two. */
Delivery *delivery_new(LspCall *call, DeliveryKind kind, Str label);
void delivery_send(Delivery *self, LspCall *call);
void delivery_free(Delivery *self);

/* Adds a change to a port, for the client or the server to make. `known` is its file, or NULL. */
void delivery_add(Delivery *self, const Change *change, Document *known);

static inline size_t delivery_file_count(const Delivery *self) {
  return self->edits.file_count + self->writes.len;
}

/* Whether the client, and not the server, makes and removes new files. */
static inline bool client_creates_files(const Client *client) {
  return edit_set_can_create(client) && !client->leaves_closed_files;
}

/* Those that the client never answered. */
void deliveries_free(Client *client);
