/* Requests that wait for the compiler. Each is answered, whatever becomes of a worker or the
 * client. */
#pragma once

#include "lsp/call.h"

/* The first member of whatever waits. */
typedef struct Pending {
  Client *client;
  Request *request;
  void (*release)(struct Pending *self); /* ends its work and frees it */
  struct Pending *next;
} Pending;

/* Keeps the call's request. If that is cancelled, `release` is called. */
void pending_add(Pending *self, LspCall *call, void (*release)(Pending *));

/* Replies, and calls `release`. */
void pending_answer(Pending *self, Str result);
void pending_drop_all(Client *client);

/*
 * For a handler that needs the open document parsed as it is now. If it returns true, return: the
 * handler is called again, with `has_waited`.
 */
bool pending_defers(LspCall *call, Document *document, Handler *handler);
void pending_resume(Client *client);
