#include "lsp/delivery.h"

#include "project/files.h"

Delivery *delivery_new(LspCall *call, Str label) {
  Client *client = call->client;
  if (!client->can.apply_edit) {
    call_fail(call, ERROR_REQUEST_FAILED,
              "this editor takes no edits from a command; use the code action, or `hipls port`");
    return NULL;
  }
  Delivery *self = heap_alloc(sizeof *self);
  self->edits = edit_set_begin(&self->arena, client);
  self->label = str_copy(&self->arena, label);
  self->next = client->deliveries;
  return client->deliveries = self;
}

void delivery_free(Delivery *self) {
  Delivery **link = &self->edits.client->deliveries;
  while (*link != self) link = &(*link)->next;
  *link = self->next;
  undo_free(self->undo);
  arena_release(&self->arena);
  free(self);
}

void deliveries_free(Client *client) {
  while (client->deliveries) delivery_free(client->deliveries);
}

static Str keep(Delivery *self, Str text) { return str_copy(&self->arena, text); }

void delivery_edit(Delivery *self, Document *document, const Patch *patch, const Patch *safe) {
  if (patch->edits.len == 0) return;
  if (self->undo) undo_note_edits(self->undo, document, patch);
  Str text = text_bytes(document->text);
  Arena *arena = &self->arena;
  bool is_left_to_us = self->edits.client->leaves_closed_files && !document->is_open && !safe;
  if (document->is_raw || is_left_to_us)
    VEC_PUSH(arena, &self->writes,
             (DiskWrite){keep(self, document->path), document_as_file(arena, document, text),
                         document_as_file(arena, document, patch_apply(arena, patch, text))});
  else
    edit_set_add_edits(&self->edits, document, patch, safe);
}

static bool client_makes_files(const Delivery *self) {
  return edit_set_can_create(self->edits.client) && !self->edits.client->leaves_closed_files;
}

void delivery_create(Delivery *self, Str path, Str text) {
  if (self->undo) undo_note_creation(self->undo, path, text);
  if (client_makes_files(self))
    edit_set_create_file(&self->edits, path, text);
  else
    VEC_PUSH(&self->arena, &self->writes, (DiskWrite){keep(self, path), .after = keep(self, text)});
}

void delivery_delete(Delivery *self, Str path, Str present_text) {
  if (client_makes_files(self))
    edit_set_delete_file(&self->edits, path);
  else
    VEC_PUSH(&self->arena, &self->writes, (DiskWrite){keep(self, path), keep(self, present_text)});
}

/* Returns why it failed, or NULL. */
static const char *write_file(Arena *arena, const DiskWrite *write) {
  Str present;
  int err = write->before.ptr ? file_read(arena, write->path, &present) : 0;
  if (err == 0 && !write->before.ptr) {
    err = file_create(write->path, write->after, 0644);
  } else if (err == 0 && !str_eq(present, write->before)) {
    return "it has changed meanwhile";
  } else if (err == 0 && write->after.ptr) {
    err = file_replace(write->path, write->after, 0644);
  } else if (err == 0) {
    uv_fs_t request;
    err = uv_fs_unlink(NULL, &request, write->path.ptr, NULL);
    uv_fs_req_cleanup(&request);
  }
  return err < 0 ? file_error_text(err) : NULL;
}

static void write_files(Delivery *self) {
  VEC_EACH (const DiskWrite, write, &self->writes) {
    const char *failure = write_file(&self->arena, write);
    if (failure)
      self->message = str_format(&self->arena, "%s But %s was not written: %s.", self->message.ptr,
                                 write->path.ptr, failure);
  }
}

static void finish(Delivery *self, bool is_applied) {
  Client *client = self->edits.client;
  if (is_applied) {
    write_files(self);
    workspace_look_again(client);
  }
  if (is_applied && self->replaces_undo) {
    undo_free(client->undo);
    client->undo = self->undo;
    self->undo = NULL;
  }
  JsonWriter out = {{&self->arena}};
  begin_object(&out, NULL);
  put_bool(&out, "applied", is_applied);
  begin_array(&out, "uris");
  VEC_EACH (const Str, uri, &self->edits.uris)
    if (is_applied) put_string(&out, NULL, *uri);
  end_array(&out);
  put_int(&out, "fixed", is_applied ? (int64_t)self->fixed : 0);
  put_int(&out, "left", (int64_t)self->left);
  put_string(&out, "message", self->message);
  end_object(&out);
  if (self->request) request_reply(self->request, json_written(&out));
  delivery_free(self);
}

static void on_answer(void *context, const json_t *result) {
  Delivery *self = context;
  bool is_applied = json_is_true(json_at(result, "applied"));
  Str reason = json_str(json_at(result, "failureReason"));
  if (!is_applied)
    self->message = str_format(&self->arena, "The editor did not apply the edit%s%.*s.",
                               reason.len ? ": " : "", STR_ARG(reason));
  finish(self, is_applied);
}

/* The edit is out, so the rest goes on: only the answer is dropped. */
static void on_cancel(void *context) { ((Delivery *)context)->request = NULL; }

void delivery_send(Delivery *self, LspCall *call) {
  self->request = call_keep(call);
  if (self->edits.file_count == 0) {
    finish(self, self->writes.len > 0);
    return;
  }
  JsonWriter out = {{call->arena}};
  begin_object(&out, NULL);
  put_string(&out, "label", self->label);
  put_raw(&out, "edit", edit_set_end(&self->edits));
  end_object(&out);
  request_on_cancel(self->request, on_cancel, self);
  connection_request(call->client->connection, "workspace/applyEdit", json_written(&out), on_answer,
                     self);
}
