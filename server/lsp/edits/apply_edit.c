#include "lsp/edits/apply_edit.h"

bool pending_edit_is_possible(LspCall *call, PendingEditKind kind) {
  const PendingEdit *busy = kind == DELIVERS_ACTION ? NULL : call->client->deliveries;
  while (busy && !busy->is_writing) busy = busy->next;
  if (!call->client->can.apply_edit)
    call_fail(call, ERROR_REQUEST_FAILED,
              "this editor takes no edits from a command; use the code action, or `hipls port`");
  else if (busy)
    call_fail(call, ERROR_REQUEST_FAILED, "hipls is still writing files; try again in a moment");
  return call->client->can.apply_edit && !busy;
}

PendingEdit *pending_edit_new(LspCall *call, PendingEditKind kind, Str label) {
  if (!pending_edit_is_possible(call, kind)) return NULL;
  Client *client = call->client;
  PendingEdit *self = heap_alloc(sizeof *self);
  self->edits = edit_set_begin(&self->arena, client);
  self->label = str_copy(&self->arena, label);
  self->kind = kind;
  if (kind != DELIVERS_ACTION)
    self->undo = kind == DELIVERS_PORT ? undo_new() : undo_retain(client->undo);
  self->next = client->deliveries;
  return client->deliveries = self;
}

void pending_edit_free(PendingEdit *self) {
  PendingEdit **link = &self->edits.client->deliveries;
  while (*link != self) link = &(*link)->next;
  *link = self->next;
  undo_release(self->undo);
  arena_release(&self->arena);
  free(self);
}

void deliveries_free(Client *client) {
  for (PendingEdit *pending_edit = client->deliveries, *next; pending_edit; pending_edit = next) {
    next = pending_edit->next;
    pending_edit_free(pending_edit);
  }
}

/* Returns false, and adds nothing, if the client could not keep the file's bytes. */
static bool add_edits(PendingEdit *self, const Change *change, Document *known) {
  Document *document =
      known ? known : document_of_bytes(self->edits.client, change->path, change->before);
  bool is_possible = !document->is_raw;
  if (is_possible) {
    Patch patch = document_adopt_patch(&self->arena, document, change->before, &change->patch);
    edit_set_add_edits(&self->edits, document, &patch, change->needs_review);
  }
  if (!known) document_free(document);
  return is_possible;
}

/* False if it is the server's to make. */
static bool give_to_client(PendingEdit *self, const Change *change, Document *known) {
  const Client *client = self->edits.client;
  if (!change->is_new)
    return (known || !client->leaves_closed_files || change->needs_review) &&
           add_edits(self, change, known);
  if (client_creates_files(client)) edit_set_create_file(&self->edits, change->path, change->after);
  return client_creates_files(client);
}

void pending_edit_add(PendingEdit *self, const Change *change, Document *known) {
  if (!change->is_new && change->patch.edits.len == 0) return;
  bool is_written = !give_to_client(self, change, known);
  const Change *kept = undo_note(self->undo, change, known, is_written);
  if (is_written) VEC_PUSH(&self->arena, &self->writes, *kept);
}

static void answer(PendingEdit *self) {
  bool is_applied = self->is_applied;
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
  pending_edit_free(self);
}

static void write_files(uv_work_t *writing) {
  PendingEdit *self = writing->data;
  self->problems = self->kind == DELIVERS_PORT
                       ? undo_write_port(&self->arena, self->undo, &self->folders, &self->writes)
                       : undo_write_reversal(&self->arena, self->undo, &self->writes);
}

static void conclude(PendingEdit *self) {
  Client *client = self->edits.client;
  const ProblemVec *problems = &self->problems;
  VEC_EACH (const Problem, problem, problems)
    client_log(client, MESSAGE_ERROR, problem_text(&self->arena, problem));
  if (problems->len)
    self->message = str_format(&self->arena, "%s But %s%s", self->message.ptr,
                               problem_text(&self->arena, problems->items).ptr,
                               problems->len > 1 ? "; the log has more." : ".");
  /* An undo that met trouble can be tried again. */
  if (self->kind == DELIVERS_PORT || (problems->len == 0 && client->undo == self->undo)) {
    undo_release(client->undo);
    client->undo = self->kind == DELIVERS_PORT ? undo_retain(self->undo) : NULL;
  }
  workspace_look_again(client);
  answer(self);
}

static void on_written(uv_work_t *writing, int status) {
  (void)status; /* nothing calls uv_cancel() */
  PendingEdit *self = writing->data;
  Client *client = self->edits.client;
  conclude(self);
  client_release(client);
}

/* Does the server's part. */
static void complete(PendingEdit *self) {
  Client *client = self->edits.client;
  if (self->kind == DELIVERS_PORT && self->writes.len == 0) {
    conclude(self);
    return;
  }
  VEC_EACH (const Str, folder, &client->workspace.folders)
    VEC_PUSH(&self->arena, &self->folders, *folder);
  self->is_writing = true;
  self->writing.data = self;
  client_hold(client);
  uv_queue_work(client->server->loop, &self->writing, write_files, on_written);
}

static void on_answer(void *context, const json_t *result) {
  PendingEdit *self = context;
  self->is_applied = json_is_true(json_at(result, "applied"));
  Str reason = json_str(json_at(result, "failureReason"));
  if (reason.len == 0) reason = STR("it was declined, or the text has changed since");
  if (!self->is_applied)
    self->message =
        str_format(&self->arena, "The editor did not apply the edit: %.*s.", STR_ARG(reason));
  if (self->is_applied && self->kind != DELIVERS_ACTION)
    complete(self);
  else
    answer(self);
}

/* The edit is out, so the rest goes on: only the answer is dropped. */
static void on_cancel(void *context) { ((PendingEdit *)context)->request = NULL; }

void pending_edit_send(PendingEdit *self, LspCall *call) {
  self->request = call_keep(call);
  request_on_cancel(self->request, on_cancel, self);
  if (self->edits.file_count == 0) {
    self->is_applied = self->writes.len > 0;
    if (self->is_applied || self->kind == DELIVERS_UNDO)
      complete(self);
    else
      answer(self);
    return;
  }
  JsonWriter out = {{call->arena}};
  begin_object(&out, NULL);
  put_string(&out, "label", self->label);
  put_raw(&out, "edit", edit_set_end(&self->edits));
  end_object(&out);
  connection_request(call->client->connection, "workspace/applyEdit", json_written(&out), on_answer,
                     self);
}
