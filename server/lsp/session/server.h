/* The language server: any number of clients on one event loop. Use it on the loop thread. */
#pragma once

#include "lsp/client/server_state.h"
#include "protocol/transport.h"

#include <jansson.h>

/* Takes over `transport`. `flags` are settings from the command line, and may be NULL. */
Client *server_add_client(Server *self, Transport *transport, json_t *flags);

/* Drops every client and every parsed unit. The loop ends when they have gone. */
void server_close(Server *self);
