#include "lsp/delivery.h"

Delivery *delivery_new(LspCall *call, DeliveryKind kind, Str label) {
  Client *client = call->client;
  if (!client->can.apply_edit) {
    call_fail(call, ERROR_REQUEST_FAILED,
              "this editor takes no edits from a command; use the code action, or `hipls port`");
    return NULL;
  }
  Delivery *self = heap_alloc(sizeof *self);
  self->edits = edit_set_begin(&self->arena, client);
  self->label = str_copy(&self->arena, label);
  self->kind = kind;
  self->undo = kind == DELIVERS_PORT ? undo_new() : NULL;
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

void delivery_add_write(Delivery *self, const Change *change) {
  Arena *arena = &self->arena;
  VEC_PUSH(arena, &self->writes,
           (Change){str_copy(arena, change->path), .is_new = change->is_new,
                    .before = str_copy(arena, change->before),
                    .after = change->after.ptr ? str_copy(arena, change->after) : change->after});
}

static void add_creation(Delivery *self, const Change *change) {
  const Client *client = self->edits.client;
  undo_note_creation(self->undo, change);
  if (edit_set_can_create(client) && !client->leaves_closed_files)
    edit_set_create_file(&self->edits, change->path, change->after);
  else
    delivery_add_write(self, change);
}

void delivery_add(Delivery *self, const Change *change, Document *known) {
  Client *client = self->edits.client;
  if (change->is_new) add_creation(self, change);
  if (change->is_new || change->patch.edits.len == 0) return;
  Document *document = known ? known : document_of_bytes(client, change->path, change->before);
  Patch patch = document_adopt_patch(&self->arena, document, change->before, &change->patch);
  bool is_written =
      document->is_raw || (!known && client->leaves_closed_files && !change->needs_review);
  undo_note_edits(self->undo, change, document, &patch, is_written);
  if (is_written)
    delivery_add_write(self, change);
  else
    edit_set_add_edits(&self->edits, document, &patch, change->needs_review);
  if (!known) document_free(document);
}

/* Does the server's part. */
static void complete(Delivery *self) {
  Client *client = self->edits.client;
  if (self->kind == DELIVERS_ACTION) return;
  ProblemVec problems = self->kind == DELIVERS_PORT
                            ? undo_write_port(&self->arena, self->undo, client, &self->writes)
                            : undo_write_reversal(&self->arena, client->undo, &self->writes);
  VEC_EACH (const Problem, problem, &problems)
    client_log(client, MESSAGE_ERROR, problem_text(&self->arena, problem));
  if (problems.len)
    self->message = str_format(&self->arena, "%s But %s%s", self->message.ptr,
                               problem_text(&self->arena, problems.items).ptr,
                               problems.len > 1 ? "; the log has more." : ".");
  if (self->kind == DELIVERS_PORT || problems.len == 0) {
    undo_free(client->undo);
    client->undo = self->undo;
    self->undo = NULL;
  }
  workspace_look_again(client);
}

static void finish(Delivery *self, bool is_applied) {
  if (is_applied) complete(self);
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
  if (reason.len == 0) reason = STR("it was declined, or the text has changed since");
  if (!is_applied)
    self->message =
        str_format(&self->arena, "The editor did not apply the edit: %.*s.", STR_ARG(reason));
  finish(self, is_applied);
}

/* The edit is out, so the rest goes on: only the answer is dropped. */
static void on_cancel(void *context) { ((Delivery *)context)->request = NULL; }

void delivery_send(Delivery *self, LspCall *call) {
  self->request = call_keep(call);
  if (self->edits.file_count == 0) {
    if (self->kind == DELIVERS_UNDO && self->writes.len == 0) complete(self);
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
