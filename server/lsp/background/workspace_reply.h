/* An answer that lists something of many closed files. The index thread writes it. */
#pragma once

#include "lsp/requests/request.h"

typedef struct WorkspaceReply WorkspaceReply;
typedef struct ReplyPart ReplyPart;

/* On the index thread. Writes any number of items; `document` is the file as it is on disk. */
typedef void PartWriter(JsonWriter *out, Document *document, const ReplyPart *part);

struct ReplyPart {
  PartWriter *write;
  WorkspaceFile file;
  Str uri;             /* as the client spelt it; may be empty */
  size_t first, count; /* which of the file's items are wanted, for a writer that pages */
  Str json;            /* private */
};

/* The result is the array of the items, or, unless `key` is NULL, an object with that member. */
WorkspaceReply *workspace_reply_new(const char *key);

/* Each copies its argument. The first takes items that are ready, or none. */
void workspace_reply_add_items(WorkspaceReply *self, const JsonWriter *items);
void workspace_reply_add_file(WorkspaceReply *self, ReplyPart part);

/* Keeps the call, which can be cancelled. Frees `self` once the thread is done with it. */
void workspace_reply_send(WorkspaceReply *self, LspCall *call);
