#include "compiler/doctor/doctor.h"
#include "lsp/background/parse_scheduler.h"
#include "lsp/background/reload.h"
#include "lsp/commands/handlers.h"
#include "lsp/requests/deferred_reply.h"

typedef struct {
  Pending pending;
  Doctor *doctor;
} Visit;

static void release(Pending *pending) {
  Visit *self = (Visit *)pending;
  if (self->doctor) doctor_cancel(self->doctor);
  free(self);
}

static void on_report(void *visit, Str text) {
  Visit *self = visit;
  Arena arena = {0};
  JsonWriter out = {{&arena}};
  begin_object(&out, NULL);
  put_string(&out, "text", text);
  end_object(&out);
  self->doctor = NULL;
  pending_answer(&self->pending, json_written(&out));
  arena_release(&arena);
}

void execute_doctor(LspCall *call) {
  Client *client = call->client;
  reload_changes(client);
  const Document *document = document_with_uri(client, json_str(json_at(call->params, "uri")));
  Visit *self = heap_alloc(sizeof *self);
  pending_add(&self->pending, call, release);
  self->doctor = doctor_start(
      parse_scheduler_pool(client),
      document ? document_project(document) : configuration_main_project(client), on_report, self);
}
