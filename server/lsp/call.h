/* One request or notification, while its handler runs. */
#pragma once

#include "lsp/client.h"
#include "protocol/values.h"

typedef struct LspCall LspCall;
typedef void Handler(LspCall *call);

struct LspCall {
  Client *client;
  Arena *arena;         /* reset when the handler returns */
  const json_t *params; /* may be NULL */
  Request *request;     /* NULL for a notification, and once answered or kept */
  JsonWriter result;    /* sent when the handler returns; null if nothing was written */
  bool has_waited;      /* see workspace_defers() */
  DocumentVec loaded;
};

/* Runs `handler`, and answers `request` unless the handler did or kept it. */
void call_run(Client *client, Handler *handler, const json_t *params, Request *request,
              bool has_waited);

/* Answers with an error; for a notification, writes to the client's log. */
void call_fail(LspCall *self, ErrorCode code, const char *format, ...) PRINTF_LIKE(3);

/* Takes the request, to answer it later. See request_on_cancel(). */
Request *call_keep(LspCall *self);

/* Each of these fails the call when it returns NULL or false. */

/* The open document that `textDocument.uri` names. */
Document *call_document(LspCall *self);

/* The document that the string `uri` names: the open one, else the file, for this call alone. */
Document *call_any_document(LspCall *self, const json_t *uri);

bool call_position(LspCall *self, Document *document, uint32_t *offset);
bool call_range(LspCall *self, Document *document, Range *range);

/* Those of `textDocument` if it is given and open, else of the workspace. Never fails. */
const Settings *call_settings(LspCall *self);
