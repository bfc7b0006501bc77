/* What all clients of one process share. session/server.h starts and ends them. */
#pragma once

#include <stdbool.h>
#include <uv.h>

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

/* What `hipls --shared` asks before `initialize`. It gives its `flags`, and gets `processId`. */
#define METHOD_JOIN "hipls/join"
