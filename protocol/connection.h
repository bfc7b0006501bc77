/* JSON-RPC with one peer: ids, errors, cancellation and back-pressure. For the loop thread. */
#pragma once

#include "protocol/json_read.h"
#include "protocol/transport.h"

typedef enum {
  ERROR_PARSE = -32700,
  ERROR_INVALID_REQUEST = -32600,
  ERROR_METHOD_NOT_FOUND = -32601,
  ERROR_INVALID_PARAMS = -32602,
  ERROR_SERVER_NOT_INITIALIZED = -32002,
  ERROR_REQUEST_CANCELLED = -32800,
  ERROR_CONTENT_MODIFIED = -32801,
  ERROR_REQUEST_FAILED = -32803,
} ErrorCode;

typedef struct Connection Connection;

/* A request of the peer's. Answering it, at once or later, frees it. */
typedef struct Request Request;

typedef struct {
  void *self;
  /* `request` is NULL for a notification. `params` is borrowed, and may be NULL. */
  void (*on_message)(void *self, Str method, const json_t *params, Request *request);
  /* Bytes that were no message. The peer has been told. */
  void (*on_junk)(void *self, Str bytes);
  /* The peer has read all that was waiting for it. */
  void (*on_drained)(void *self);
  /* Every message has been handed over, and no more will come. Call connection_close(). */
  void (*on_end)(void *self);
  /* The connection has been freed. */
  void (*on_closed)(void *self);
} ConnectionEvents;

/* Takes over `transport`. */
Connection *connection_new(Transport *transport, ConnectionEvents events);

/* Drops the unanswered requests and the unread messages. What was sent still goes out. */
void connection_close(Connection *self);

/* Whether the peer is behind with reading, so that what can wait should wait for on_drained. */
bool connection_is_congested(const Connection *self);

/* `params` and `result` are JSON text. Empty `params` are left out. */
void connection_notify(Connection *self, const char *method, Str params);

/* `result` is NULL if the peer answered with an error. Not called once the connection is closed. */
typedef void ResponseHandler(void *context, const json_t *result);

/* `on_response` may be NULL. */
void connection_request(Connection *self, const char *method, Str params,
                        ResponseHandler *on_response, void *context);

/* Each sends the answer, and frees the request. */
void request_reply(Request *self, Str result);
void request_fail(Request *self, ErrorCode code, Str message);

/*
 * Whoever keeps a request to answer it later must call this. When the peer cancels it or goes away,
 * `forget` is called, and the connection answers and frees the request.
 */
void request_on_cancel(Request *self, void (*forget)(void *context), void *context);

/* As if the peer had cancelled it. */
void request_cancel(Request *self);
