#include "lsp/client/progress_bar.h"

enum { PERCENT_STEP = 5 };

struct ProgressBar {
  Client *client;
  const char *title;
  json_t *token;
  Request *request;
  enum { BAR_HIDDEN, BAR_REQUESTED, BAR_SHOWN } state;
  bool has_ended;
  unsigned percentage;
  ProgressBar *next;
};

static void bar_free(ProgressBar *self) {
  ProgressBar **link = &self->client->progress_bars;
  while (*link != self) link = &(*link)->next;
  *link = self->next;
  json_decref(self->token);
  free(self);
}

void progress_bars_free(Client *client) {
  for (ProgressBar *bar = client->progress_bars, *next; bar; bar = next) {
    next = bar->next;
    bar_free(bar);
  }
}

static JsonWriter begin_params(Arena *arena, const ProgressBar *self) {
  JsonWriter out = {{arena}};
  begin_object(&out, NULL);
  put_value(&out, "token", self->token);
  return out;
}

static JsonWriter begin_value(Arena *arena, const ProgressBar *self, const char *kind) {
  JsonWriter out = begin_params(arena, self);
  begin_object(&out, "value");
  put_string(&out, "kind", str_from(kind));
  return out;
}

/* Releases the writer's arena. */
static void send_value(const ProgressBar *self, JsonWriter *out) {
  end_object(out);
  end_object(out);
  connection_notify(self->client->connection, "$/progress", json_written(out));
  arena_release(out->text.arena);
}

static void show(ProgressBar *self) {
  Arena arena = {0};
  JsonWriter out = begin_value(&arena, self, "begin");
  put_string(&out, "title", str_from(self->title));
  put_bool(&out, "cancellable", self->request != NULL);
  put_int(&out, "percentage", 0);
  send_value(self, &out);
  self->state = BAR_SHOWN;
}

/* The client waits for an end even of a bar that has ended before it began. */
static void on_created(void *bar, const json_t *result) {
  ProgressBar *self = bar;
  self->state = BAR_HIDDEN;
  if (result && self->client->phase == PHASE_RUNNING) show(self);
  if (self->has_ended) progress_bar_end(self);
}

static void ask_for_bar(ProgressBar *self) {
  Arena arena = {0};
  self->token = json_sprintf("hipls-%u", ++self->client->clock);
  self->state = BAR_REQUESTED;
  JsonWriter out = begin_params(&arena, self);
  end_object(&out);
  connection_request(self->client->connection, "window/workDoneProgress/create", json_written(&out),
                     on_created, self);
  arena_release(&arena);
}

ProgressBar *progress_bar_begin(Client *client, const char *title, const json_t *token,
                                Request *request) {
  ProgressBar *self = heap_alloc(sizeof *self);
  *self = (ProgressBar){client, title, json_incref((json_t *)token), request,
                        .next = client->progress_bars};
  if (token)
    show(self);
  else if (client->can.work_done_progress)
    ask_for_bar(self);
  return client->progress_bars = self;
}

void progress_bar_report(ProgressBar *self, size_t done, size_t total) {
  unsigned percentage = total ? (unsigned)(done * 100 / total) : 0;
  if (self->state != BAR_SHOWN || percentage < self->percentage + PERCENT_STEP || percentage > 100)
    return;
  self->percentage = percentage;
  Arena arena = {0};
  JsonWriter out = begin_value(&arena, self, "report");
  put_string(&out, "message", str_format(&arena, "%zu of %zu files", done, total));
  put_int(&out, "percentage", percentage);
  send_value(self, &out);
}

void progress_bar_end(ProgressBar *self) {
  if (!self) return;
  self->has_ended = true;
  self->request = NULL;
  if (self->state == BAR_SHOWN) {
    Arena arena = {0};
    JsonWriter out = begin_value(&arena, self, "end");
    send_value(self, &out);
  }
  if (self->state != BAR_REQUESTED) bar_free(self);
}

void progress_bar_cancel(Client *client, const json_t *token) {
  ProgressBar *bar = client->progress_bars;
  while (bar && !json_equal(bar->token, token)) bar = bar->next;
  if (bar && bar->request) request_cancel(bar->request);
}
