/* The language server: any number of clients on one event loop. Use it on the loop thread. */
#pragma once

#include "protocol/transport.h"

#include <jansson.h>

typedef struct Client Client;

/* Start with `Server server = {loop}`. The loop ends once every client has gone. */
typedef struct Server {
  uv_loop_t *loop;
  void (*on_client_gone)(struct Server *self); /* may be NULL */
  void *owner;
  size_t client_count;
  bool last_exit_was_orderly; /* `shutdown` came first */
} Server;

/* Takes over `transport`. `flags` are settings from the command line, and may be NULL. */
Client *server_add_client(Server *self, Transport *transport, json_t *flags);

/* The client is dropped once that process has gone. */
void client_watch_process(Client *self, int process_id);

/* What `hipls --shared` sends before `initialize`; the parameters are its `flags`. */
#define METHOD_JOIN "$/hipls/join"
