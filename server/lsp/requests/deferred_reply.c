#include "lsp/requests/deferred_reply.h"

Request *pending_take(Pending *self) {
  Pending **link = &self->client->pending;
  while (*link != self) link = &(*link)->next;
  *link = self->next;
  request_on_cancel(self->request, NULL, NULL);
  return self->request;
}

static void forget(void *pending) {
  Pending *self = pending;
  pending_take(self);
  self->release(self);
}

void pending_add(Pending *self, LspCall *call, void (*release)(Pending *)) {
  Client *client = call->client;
  *self = (Pending){client, call_keep(call), release, client->pending};
  client->pending = self;
  request_on_cancel(self->request, forget, self);
}

void pending_answer(Pending *self, Str result) {
  request_reply(pending_take(self), result);
  self->release(self);
}

void pending_drop_all(Client *client) {
  while (client->pending) {
    Request *request = client->pending->request;
    forget(client->pending);
    request_fail(request, ERROR_REQUEST_FAILED, STR("the server is shutting down"));
  }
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

bool pending_defer(LspCall *call, Handler *handler, Str uri) {
  if (call->has_waited) return false;
  Deferred *self = heap_alloc(sizeof *self);
  self->uri = str_copy(&self->arena, uri);
  self->handler = handler;
  self->params = json_incref((json_t *)call->params);
  pending_add(&self->pending, call, release_deferred);
  return true;
}

/* Of those that wait for a parse which `is_parsed` accepts; if that is NULL, for the index. */
static Deferred *find_oldest(const Client *client, DocumentTest *is_parsed) {
  Deferred *oldest = NULL;
  for (Pending *pending = client->pending; pending; pending = pending->next) {
    if (pending->release != release_deferred) continue;
    Deferred *deferred = (Deferred *)pending;
    if ((deferred->uri.len > 0) != (is_parsed != NULL)) continue;
    const Document *document = is_parsed ? document_with_uri(client, deferred->uri) : NULL;
    if (!document || is_parsed(document)) oldest = deferred;
  }
  return oldest;
}

static bool resume(Deferred *self) {
  if (!self) return false;
  LspCall call = call_begin(self->pending.client, self->params, pending_take(&self->pending));
  call.has_waited = true;
  self->handler(&call);
  call_end(&call);
  release_deferred(&self->pending);
  return true;
}

bool pending_awaits_index(const Client *client) { return find_oldest(client, NULL) != NULL; }
bool pending_resume_after_index(Client *client) { return resume(find_oldest(client, NULL)); }
bool pending_resume_after_parse(Client *client, DocumentTest *is_parsed) {
  return resume(find_oldest(client, is_parsed));
}
