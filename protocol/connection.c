#include "protocol/connection.h"

#include "protocol/json_writer.h"

#include <stdio.h>
#include <stdlib.h>

/*
 * Reading stops only long after congestion, since a client that is blocked in a write of its own
 * would otherwise never come back to read.
 */
enum { CONGESTED_BYTES = 256 << 10, STALLED_BYTES = 16 << 20 };

/* A message or a stretch of junk, read but not yet handed over. */
typedef struct Arrival {
  json_t *message;
  bool is_cancelled;
  struct Arrival *next;
  size_t junk_len;
  char junk[];
} Arrival;

struct Request {
  Connection *connection;
  json_t *id;
  void (*forget)(void *context);
  void *context;
  Request *next;
};

/* A request of ours. */
typedef struct Awaited {
  json_int_t id;
  ResponseHandler *on_response;
  void *context;
  struct Awaited *next;
} Awaited;

struct Connection {
  Transport *transport;
  FrameReader reader;
  ConnectionEvents events;
  Arrival *arrivals, **last_arrival;
  Request *unanswered;
  Awaited *awaited;
  json_int_t last_id;
  bool has_ended, is_closing;
};

/* Sends `head`, which is an open object, with one more member unless `value` is empty. */
static void send_message(Connection *self, JsonWriter *head, const char *key, Str value) {
  if (value.len) put_raw(head, key, STR(""));
  char header[48];
  int len = snprintf(header, sizeof header, "Content-Length: %zu\r\n\r\n",
                     head->text.len + value.len + 1);
  const Str parts[] = {{header, (size_t)len}, json_written(head), value, STR("}")};
  transport_write(self->transport, parts, COUNT_OF(parts));
  arena_release(head->text.arena);
}

static JsonWriter begin_message(Arena *arena) {
  JsonWriter head = {{arena}};
  begin_object(&head, NULL);
  put_string(&head, "jsonrpc", STR("2.0"));
  return head;
}

static bool is_id(const json_t *id) { return json_is_string(id) || json_is_number(id); }

static void send_response(Connection *self, const json_t *id, const char *key, Str value) {
  Arena arena = {0};
  JsonWriter head = begin_message(&arena);
  put_value(&head, "id", is_id(id) ? id : NULL);
  send_message(self, &head, key, value);
}

static void send_error(Connection *self, const json_t *id, ErrorCode code, Str message) {
  Arena arena = {0};
  JsonWriter error = {{&arena}};
  begin_object(&error, NULL);
  put_int(&error, "code", code);
  put_string(&error, "message", message);
  end_object(&error);
  send_response(self, id, "error", json_written(&error));
  arena_release(&arena);
}

static void send_call(Connection *self, json_int_t id, const char *method, Str params) {
  Arena arena = {0};
  JsonWriter head = begin_message(&arena);
  if (id) put_int(&head, "id", id);
  put_string(&head, "method", str_from(method));
  send_message(self, &head, "params", params.len ? params : STR(""));
}

void connection_notify(Connection *self, const char *method, Str params) {
  send_call(self, 0, method, params);
}

void connection_request(Connection *self, const char *method, Str params,
                        ResponseHandler *on_response, void *context) {
  send_call(self, ++self->last_id, method, params);
  if (!on_response) return;
  Awaited *awaited = heap_alloc(sizeof *awaited);
  *awaited = (Awaited){self->last_id, on_response, context, self->awaited};
  self->awaited = awaited;
}

static void request_free(Request *self) {
  Request **link = &self->connection->unanswered;
  while (*link != self) link = &(*link)->next;
  *link = self->next;
  json_decref(self->id);
  free(self);
}

void request_reply(Request *self, Str result) {
  send_response(self->connection, self->id, "result", result);
  request_free(self);
}

void request_fail(Request *self, ErrorCode code, Str message) {
  send_error(self->connection, self->id, code, message);
  request_free(self);
}

void request_on_cancel(Request *self, void (*forget)(void *context), void *context) {
  self->forget = forget;
  self->context = context;
}

void request_cancel(Request *self) {
  if (self->forget) self->forget(self->context);
  request_fail(self, ERROR_REQUEST_CANCELLED, STR("the request was cancelled"));
}

static void cancel(Connection *self, const json_t *id) {
  for (Request *request = self->unanswered; request; request = request->next) {
    if (!json_equal(request->id, id)) continue;
    request_cancel(request);
    return;
  }
  for (Arrival *arrival = self->arrivals; arrival; arrival = arrival->next)
    if (json_equal(json_object_get(arrival->message, "id"), id)) arrival->is_cancelled = true;
}

static void take_response(Connection *self, const json_t *id, const json_t *message) {
  for (Awaited **link = &self->awaited; *link; link = &(*link)->next) {
    Awaited awaited = **link;
    if (awaited.id != json_integer_value(id)) continue;
    free(*link);
    *link = awaited.next;
    const json_t *result = json_object_get(message, "result");
    bool has_failed = json_is_object(json_object_get(message, "error"));
    awaited.on_response(awaited.context, has_failed ? NULL : result ? result : json_null());
    return;
  }
}

static const char *error_in_call(const json_t *message, const json_t *id) {
  if (json_is_array(message)) return "LSP has no batches: send one object in each message";
  if (!json_is_object(message)) return "a message must be an object";
  if (!str_is(json_str(json_object_get(message, "jsonrpc")), "2.0"))
    return "\"jsonrpc\" must be \"2.0\"";
  if (!json_is_string(json_object_get(message, "method"))) return "\"method\" must be a string";
  return id && !is_id(id) ? "\"id\" must be a number or a string" : NULL;
}

/* Some clients leave out the `result` that is void. */
static bool is_response(const Connection *self, const json_t *message, json_int_t id) {
  return !json_object_get(message, "method") &&
         (json_object_get(message, "result") || json_object_get(message, "error") ||
          (id > 0 && id <= self->last_id));
}

static void hand_over(Connection *self, const Arrival *arrival) {
  const json_t *message = arrival->message, *method = json_object_get(message, "method");
  json_t *id = json_object_get(message, "id");
  const char *error = error_in_call(message, id);
  if (!message) {
    self->events.on_junk(self->events.self, (Str){arrival->junk, arrival->junk_len});
  } else if (is_response(self, message, json_integer_value(id))) {
    take_response(self, id, message);
  } else if (error) {
    send_error(self, id, ERROR_INVALID_REQUEST, str_from(error));
    self->events.on_junk(self->events.self, json_str(method));
  } else if (arrival->is_cancelled) {
    send_error(self, id, ERROR_REQUEST_CANCELLED, STR("the request was cancelled"));
  } else {
    Request *request = NULL;
    if (id) {
      request = heap_alloc(sizeof *request);
      *request = (Request){self, json_incref(id), .next = self->unanswered};
      self->unanswered = request;
    }
    self->events.on_message(self->events.self, json_str(method), json_object_get(message, "params"),
                            request);
  }
}

static Arrival *pop_arrival(Connection *self) {
  Arrival *arrival = self->arrivals;
  self->arrivals = arrival->next;
  if (!self->arrivals) self->last_arrival = &self->arrivals;
  return arrival;
}

static void arrival_free(Arrival *arrival) {
  json_decref(arrival->message);
  free(arrival);
}

static void hand_over_arrivals(Connection *self) {
  while (self->arrivals && !self->is_closing &&
         transport_backlog(self->transport) < STALLED_BYTES) {
    Arrival *arrival = pop_arrival(self);
    hand_over(self, arrival);
    arrival_free(arrival);
  }
  if (self->is_closing) return;
  transport_set_reading(self->transport, transport_backlog(self->transport) < STALLED_BYTES);
  if (self->has_ended && !self->arrivals) self->events.on_end(self->events.self);
}

static void push_arrival(Connection *self, json_t *message, Str junk) {
  Arrival *arrival = heap_alloc(sizeof *arrival + junk.len);
  arrival->message = message;
  arrival->junk_len = junk.len;
  memcpy(arrival->junk, junk.ptr, junk.len);
  *self->last_arrival = arrival;
  self->last_arrival = &arrival->next;
}

static void take_body(Connection *self, Str body) {
  json_error_t error;
  json_t *message = json_parse_message(body, &error);
  if (!message) {
    Arena arena = {0};
    send_error(self, NULL, ERROR_PARSE,
               str_format(&arena, "invalid JSON at byte %d: %s", error.position, error.text));
    arena_release(&arena);
    frame_reader_reject(&self->reader, body);
    push_arrival(self, NULL, body);
  } else if (str_is(json_str(json_object_get(message, "method")), "$/cancelRequest") &&
             !json_object_get(message, "id")) {
    cancel(self, json_at(message, "params.id"));
    json_decref(message);
  } else {
    push_arrival(self, message, STR(""));
  }
}

/* Reads all before it hands any over, so that a cancellation overtakes its request. */
static void on_input(void *context) {
  Connection *self = context;
  for (Frame frame; frame_reader_next(&self->reader, &frame);) {
    if (frame.error) send_error(self, NULL, ERROR_PARSE, str_from(frame.error));
    if (frame.is_junk)
      push_arrival(self, NULL, frame.bytes);
    else
      take_body(self, frame.bytes);
  }
  hand_over_arrivals(self);
}

static void on_end(void *context) {
  Connection *self = context;
  self->has_ended = true;
  hand_over_arrivals(self);
}

static void on_drained(void *context) {
  Connection *self = context;
  hand_over_arrivals(self);
  if (!self->is_closing) self->events.on_drained(self->events.self);
}

static void on_closed(void *context) {
  Connection *self = context;
  while (self->arrivals) arrival_free(pop_arrival(self));
  for (Awaited *awaited = self->awaited, *next; awaited; awaited = next) {
    next = awaited->next;
    free(awaited);
  }
  frame_reader_release(&self->reader);
  ConnectionEvents events = self->events;
  free(self);
  events.on_closed(events.self);
}

Connection *connection_new(Transport *transport, ConnectionEvents events) {
  Connection *self = heap_alloc(sizeof *self);
  self->transport = transport;
  self->events = events;
  self->last_arrival = &self->arrivals;
  transport_start(transport, &self->reader,
                  (TransportEvents){self, on_input, on_end, on_drained, on_closed});
  return self;
}

void connection_close(Connection *self) {
  self->is_closing = true;
  for (Request *request = self->unanswered, *next; request; request = next) {
    next = request->next;
    request_cancel(request);
  }
  transport_close(self->transport);
}

bool connection_is_congested(const Connection *self) {
  return transport_backlog(self->transport) > CONGESTED_BYTES;
}
