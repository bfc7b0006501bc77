#include "lsp/edits/apply_edit.h"

#include "lsp/background/watcher.h"

bool pending_edit_is_possible(LspCall *call, bool writes) {
  const PendingEdit *busy = writes ? call->client->pending_edits : NULL;
  while (busy && !busy->is_writing) busy = busy->next;
  bool is_building = writes && call->client->is_building;
  if (!call->client->can.apply_edit)
    call_fail(
        call, ERROR_REQUEST_FAILED,
        "this editor takes no edits from a command; use the code action \"Port this file to HIP\"");
  else if (is_building)
    call_fail(call, ERROR_REQUEST_FAILED, "hipls is still building; wait for that, or cancel it");
  else if (busy)
    call_fail(call, ERROR_REQUEST_FAILED, "hipls is still writing files; try again in a moment");
  return call->client->can.apply_edit && !busy && !is_building;
}

PendingEdit *pending_edit_new(LspCall *call, const EditSteps *steps, Str label) {
  static const EditSteps NO_STEPS = {0};
  if (!pending_edit_is_possible(call, steps != NULL)) return NULL;
  Client *client = call->client;
  PendingEdit *self = heap_alloc(sizeof *self);
  self->edits = edit_set_begin(&self->arena, client);
  self->label = str_copy(&self->arena, label);
  self->steps = steps ? steps : &NO_STEPS;
  self->next = client->pending_edits;
  return client->pending_edits = self;
}

void pending_edit_free(PendingEdit *self) {
  PendingEdit **link = &self->edits.client->pending_edits;
  while (*link != self) link = &(*link)->next;
  *link = self->next;
  arena_release(&self->adopted);
  arena_release(&self->arena);
  free(self);
}

void pending_edits_free(Client *client) {
  for (PendingEdit *pending = client->pending_edits, *next; pending; pending = next) {
    next = pending->next;
    pending_edit_free(pending);
  }
}

static void put_uris(JsonWriter *out, const char *key, const StrVec *uris) {
  begin_array(out, key);
  VEC_EACH (const Str, uri, uris) put_string(out, NULL, *uri);
  end_array(out);
}

static void answer(PendingEdit *self) {
  JsonWriter out = {{&self->arena}};
  begin_object(&out, NULL);
  put_bool(&out, "applied", self->is_applied);
  put_uris(&out, "uris", self->is_applied ? &self->edits.uris : &(StrVec){0});
  put_int(&out, "fixed", self->is_applied ? (int64_t)self->fixed : 0);
  put_int(&out, "left", (int64_t)self->left);
  put_string(&out, "message", self->message);
  if (self->kept.len) put_uris(&out, "kept", &self->kept);
  if (self->unsaved.len) put_uris(&out, "unsaved", &self->unsaved);
  end_object(&out);
  if (self->request) request_reply(self->request, json_written(&out));
  pending_edit_free(self);
}

static void conclude(PendingEdit *self) {
  if (self->steps->conclude) self->steps->conclude(self);
  answer(self);
}

static void write_files(uv_work_t *writing) {
  PendingEdit *self = writing->data;
  self->steps->write(self);
}

static void on_written(uv_work_t *writing, int status) {
  (void)status; /* nothing calls uv_cancel() */
  PendingEdit *self = writing->data;
  Client *client = self->edits.client;
  workspace_look_again(client);
  conclude(self);
  client_release(client);
}

static void do_own_part(PendingEdit *self) {
  self->is_applied = true;
  if (!self->steps->write || (self->steps->prepare && !self->steps->prepare(self))) {
    conclude(self);
    return;
  }
  self->is_writing = true;
  self->writing.data = self;
  client_hold(self->edits.client);
  uv_queue_work(self->edits.client->server->loop, &self->writing, write_files, on_written);
}

static void on_client_answer(void *context, const json_t *result) {
  PendingEdit *self = context;
  if (json_is_true(json_at(result, "applied"))) {
    do_own_part(self);
    return;
  }
  Str reason = json_str(json_at(result, "failureReason"));
  self->message = reason.len ? str_format(&self->arena, "The editor did not apply the edit: %.*s.",
                                          STR_ARG(reason))
                             : STR("Nothing was changed.");
  answer(self);
}

/* The edit is out, so the rest goes on: only the answer is dropped. */
static void on_cancel(void *context) { ((PendingEdit *)context)->request = NULL; }

void request_apply_edit(EditSet *edits, Str label, void (*on_answer)(void *, const json_t *),
                        void *context) {
  JsonWriter out = {{edits->arena}};
  begin_object(&out, NULL);
  put_string(&out, "label", label);
  put_raw(&out, "edit", edit_set_end(edits));
  end_object(&out);
  connection_request(edits->client->connection, "workspace/applyEdit", json_written(&out),
                     on_answer, context);
}

void pending_edit_send(PendingEdit *self, LspCall *call) {
  self->request = call_keep(call);
  request_on_cancel(self->request, on_cancel, self);
  if (self->edits.file_count)
    request_apply_edit(&self->edits, self->label, on_client_answer, self);
  else if (self->has_own_work)
    do_own_part(self);
  else
    answer(self);
}
