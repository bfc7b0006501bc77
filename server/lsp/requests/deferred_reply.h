/* Requests that are answered later. Each is answered, whatever becomes of its work or the client.
 */
#pragma once

#include "lsp/requests/request.h"

/* The first member of whatever waits. */
typedef struct Pending {
  Client *client;
  Request *request;
  void (*release)(struct Pending *self); /* ends its work and frees it */
  struct Pending *next;
} Pending;

/* Keeps the call's request. If that is cancelled, `release` is called. */
void pending_add(Pending *self, LspCall *call, void (*release)(Pending *));

/* Gives the request back, for the caller to answer. `release` is not called. */
Request *pending_take(Pending *self);

/* Replies, and calls `release`. */
void pending_answer(Pending *self, Str result);

/* Fails them all, as the server is shutting down. */
void pending_drop_all(Client *client);

/*
 * Puts the call off until the document at `uri` is parsed, or, if that is empty, until the index is
 * complete. False if it has waited already. If it returns true, return: `handler` is called again.
 */
bool pending_defer(LspCall *call, Handler *handler, Str uri);

/* Whether some request has been put off until the index is complete. */
bool pending_awaits_index(const Client *client);

typedef bool DocumentTest(const Document *document);

/* Each calls the handler of the oldest request that need wait no longer. False if there is none. */
bool pending_resume_after_index(Client *client);
bool pending_resume_after_parse(Client *client, DocumentTest *is_parsed);
