/* The language server: any number of clients on one event loop. Use it on the loop thread. */
#pragma once

#include "protocol/transport.h"

#include <jansson.h>

typedef struct Client Client;

/* Start with `Server server = {loop, on_last_client_gone}`. */
typedef struct Server {
  uv_loop_t *loop;
  void (*on_last_client_gone)(struct Server *self);
  void *owner;
  Client *clients;
  bool last_exit_was_orderly; /* `shutdown` came first */
  struct Pool *pool;          /* the parsed units of all clients */
} Server;

/* Takes over `transport`. `flags` are settings from the command line, and may be NULL. */
Client *server_add_client(Server *self, Transport *transport, json_t *flags);

/* Drops every client and every parsed unit. The loop ends when they have gone. */
void server_close(Server *self);

/* The client is dropped once that process has gone. */
void client_watch_process(Client *self, int process_id);

/* What `hipls --shared` asks before `initialize`. It gives its `flags`, and gets `processId`. */
#define METHOD_JOIN "hipls/join"
