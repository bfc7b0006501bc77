/*
 * The edits of one command, on their way to the client. Once it has applied them, the server
 * writes the files that the client cannot, and answers the command with a PortResult.
 */
#pragma once

#include "lsp/call.h"
#include "lsp/edit_set.h"
#include "lsp/undo.h"

typedef struct {
  Str path;
  Str before, after; /* `.ptr` is NULL where there is no file */
} DiskWrite;

typedef struct Delivery {
  Arena arena;
  EditSet edits;
  Str label, message; /* in `arena` */
  size_t fixed, left;
  bool replaces_undo;
  Undo *undo; /* how to take it back, or NULL */

  /* Private. */
  Request *request;
  VEC(DiskWrite) writes;
  struct Delivery *next;
} Delivery;

/* NULL, having failed the call, if the client takes no edits. Else end with one of the next two. */
Delivery *delivery_new(LspCall *call, Str label);
void delivery_send(Delivery *self, LspCall *call);
void delivery_free(Delivery *self);

/* As edit_set_add_edits(), but the server writes a raw document, or one left to it. */
void delivery_edit(Delivery *self, Document *document, const Patch *patch, const Patch *safe);
void delivery_create(Delivery *self, Str path, Str text);
void delivery_delete(Delivery *self, Str path, Str present_text);

static inline size_t delivery_file_count(const Delivery *self) {
  return self->edits.file_count + self->writes.len;
}

/* Those that the client never answered. */
void deliveries_free(Client *client);
