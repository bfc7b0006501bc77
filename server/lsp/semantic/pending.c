#include "lsp/semantic/pending.h"

static void unlink_pending(Pending *self) {
  Pending **link = &self->client->semantics.pending;
  while (*link != self) link = &(*link)->next;
  *link = self->next;
}

static void forget(void *pending) {
  Pending *self = pending;
  unlink_pending(self);
  self->release(self);
}

void pending_add(Pending *self, LspCall *call, void (*release)(Pending *)) {
  Semantics *semantics = &call->client->semantics;
  *self = (Pending){call->client, call_keep(call), release, semantics->pending};
  semantics->pending = self;
  request_on_cancel(self->request, forget, self);
}

void pending_answer(Pending *self, Str result) {
  request_reply(self->request, result);
  forget(self);
}

void pending_drop_all(Client *client) {
  for (Pending *pending = client->semantics.pending, *next; pending; pending = next) {
    next = pending->next;
    request_fail(pending->request, ERROR_REQUEST_CANCELLED, STR("the server is shutting down"));
    pending->release(pending);
  }
  client->semantics.pending = NULL;
}

typedef struct {
  Pending pending;
  Arena arena;
  Str uri;
  Handler *handler;
  json_t *params;
} Deferred;

static void release_deferred(Pending *pending) {
  Deferred *self = (Deferred *)pending;
  json_decref(self->params);
  arena_release(&self->arena);
  free(self);
}

bool pending_defers(LspCall *call, Document *document, Handler *handler) {
  if (call->has_waited || semantics_is_settled(document)) return false;
  Deferred *self = heap_alloc(sizeof *self);
  self->uri = str_copy(&self->arena, document->uri);
  self->handler = handler;
  self->params = json_incref((json_t *)call->params);
  pending_add(&self->pending, call, release_deferred);
  semantics_hurry(document);
  return true;
}

void pending_resume(Client *client) {
  for (Pending *pending = client->semantics.pending, *next; pending; pending = next) {
    next = pending->next;
    if (pending->release != release_deferred) continue;
    Deferred *self = (Deferred *)pending;
    const Document *document = document_with_uri(client, self->uri);
    if (document && !semantics_is_settled(document)) continue;
    unlink_pending(pending);
    request_on_cancel(pending->request, NULL, NULL);
    call_run(client, self->handler, self->params, pending->request, true);
    release_deferred(pending);
  }
}
