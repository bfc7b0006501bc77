/* One request or notification, while its handler runs. */
#pragma once

#include "lsp/documents/document.h"
#include "protocol/values.h"

typedef struct LspCall LspCall;
typedef void Handler(LspCall *call);

struct LspCall {
  Client *client;
  Arena *arena;                 /* reset when the handler returns */
  const json_t *params;         /* may be NULL */
  Request *request;             /* NULL for a notification, and once answered or kept */
  JsonWriter result;            /* sent when the handler returns; null if nothing was written */
  bool has_waited;              /* see pending_defer() */
  const json_t *progress_token; /* the client's, for a command; may be NULL */
  DocumentVec loaded;
};

/* Around a handler. The second answers the request, unless the handler did or kept it. */
LspCall call_begin(Client *client, const json_t *params, Request *request);
void call_end(LspCall *self);

/* Answers with an error; for a notification, writes to the client's log. */
void call_fail(LspCall *self, ErrorCode code, const char *format, ...) PRINTF_LIKE(3);

/* Takes the request, to answer it later. See request_on_cancel(). */
Request *call_keep(LspCall *self);

/* Each of these fails the call when it returns NULL or false. */

/* The document that the string `uri` names: the open one, else the file, for this call alone. */
Document *call_document_at(LspCall *self, const json_t *uri);

/* That of `textDocument.uri`. The second takes only an open one. */
Document *call_document(LspCall *self);
Document *call_open_document(LspCall *self);

/* The parameters `position` and `range`, as byte offsets within the document's text. */
bool call_position(LspCall *self, Document *document, uint32_t *offset);
bool call_range(LspCall *self, Document *document, Range *range);

/* Those of `textDocument` if it is given and open, else of the workspace. Never fails. */
const Settings *call_settings(LspCall *self);
