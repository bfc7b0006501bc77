#include "lsp/background/workspace_reply.h"

#include "lsp/background/index_thread.h"
#include "lsp/documents/workspace.h"
#include "lsp/requests/deferred_reply.h"

#include <stdatomic.h>

struct WorkspaceReply {
  IndexTask task;
  Pending pending;
  atomic_bool is_cancelled;
  const char *key;
  Arena arena;
  VEC(ReplyPart) parts;
  JsonWriter result;
};

static void write_parts(IndexTask *task, IndexThread *thread) {
  WorkspaceReply *self = (WorkspaceReply *)task;
  JsonWriter *out = &self->result;
  if (self->key) begin_object(out, NULL);
  begin_array(out, self->key);
  VEC_EACH (const ReplyPart, part, &self->parts) {
    if (atomic_load(&self->is_cancelled)) return;
    if (!part->write) {
      put_raw(out, NULL, part->json);
      continue;
    }
    Document *document = workspace_load(&thread->stand_in, &part->file);
    part->write(out, document, part);
    document_free(document);
    documents_tidy(&thread->stand_in);
  }
  end_array(out);
  if (self->key) end_object(out);
}

static void answer(IndexTask *task, Client *client) {
  (void)client;
  WorkspaceReply *self = (WorkspaceReply *)task;
  if (!atomic_load(&self->is_cancelled))
    request_reply(pending_take(&self->pending), json_written(&self->result));
  arena_release(&self->arena);
  free(self);
}

static void cancel(Pending *pending) {
  WorkspaceReply *self = (WorkspaceReply *)((char *)pending - offsetof(WorkspaceReply, pending));
  atomic_store(&self->is_cancelled, true);
}

WorkspaceReply *workspace_reply_new(const char *key) {
  WorkspaceReply *self = heap_alloc(sizeof *self);
  self->task = (IndexTask){write_parts, answer};
  self->key = key;
  self->result = (JsonWriter){{&self->arena}};
  return self;
}

void workspace_reply_add_items(WorkspaceReply *self, const JsonWriter *items) {
  if (items->text.len == 0) return;
  Str json = str_copy(&self->arena, json_written(items));
  VEC_PUSH(&self->arena, &self->parts, (ReplyPart){.json = json});
}

void workspace_reply_add_file(WorkspaceReply *self, ReplyPart part) {
  part.file.path = str_copy(&self->arena, part.file.path);
  part.file.folder = str_copy(&self->arena, part.file.folder);
  if (part.uri.len) part.uri = str_copy(&self->arena, part.uri);
  VEC_PUSH(&self->arena, &self->parts, part);
}

void workspace_reply_send(WorkspaceReply *self, LspCall *call) {
  pending_add(&self->pending, call, cancel);
  index_thread_queue(call->client, &self->task);
}
