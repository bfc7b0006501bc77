#include "lsp/progress_bar.h"

#include "lsp/client.h"

enum { PERCENT_STEP = 5 };

static void send_value(Client *client, const ProgressBar *self, Str members) {
  connection_notify(client->connection, "$/progress",
                    str_format(&client->scratch, "{\"token\":\"hipls-index-%u\",\"value\":{%s}}",
                               self->token, members.ptr));
}

static void on_created(void *context, const json_t *result) {
  Client *client = context;
  ProgressBar *self = &client->workspace.progress;
  self->bar = result && client->phase == PHASE_RUNNING ? BAR_SHOWN : BAR_REFUSED;
  if (self->bar == BAR_REFUSED) return;
  send_value(client, self, STR("\"kind\":\"begin\",\"title\":\"Indexing CUDA\",\"percentage\":0"));
  if (self->total == 0) progress_bar_end(client, self);
}

void progress_bar_report(Client *client, ProgressBar *self, size_t files_left) {
  if (files_left > self->total) self->total = files_left;
  if (self->bar == BAR_NONE && client->can.work_done_progress) {
    self->bar = BAR_REQUESTED;
    self->percentage = 0;
    connection_request(
        client->connection, "window/workDoneProgress/create",
        str_format(&client->scratch, "{\"token\":\"hipls-index-%u\"}", ++self->token), on_created,
        client);
  }
  size_t done = self->total - files_left;
  unsigned percentage = (unsigned)(done * 100 / self->total);
  if (self->bar != BAR_SHOWN || percentage < self->percentage + PERCENT_STEP) return;
  self->percentage = percentage;
  send_value(client, self,
             str_format(&client->scratch,
                        "\"kind\":\"report\",\"message\":\"%zu of %zu files\",\"percentage\":%u",
                        done, self->total, percentage));
}

void progress_bar_end(Client *client, ProgressBar *self) {
  self->total = 0;
  if (self->bar != BAR_SHOWN) return;
  send_value(client, self, STR("\"kind\":\"end\""));
  self->bar = BAR_NONE;
}
