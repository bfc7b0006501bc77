/* A client's life, from `initialize` to the end of its connection. */
#pragma once

#include "lsp/requests/request.h"

Handler on_join, on_initialize, on_initialized, on_shutdown;

/* Ends the conversation. The client is freed later, on the loop. */
void client_close(Client *self);

/* The client is dropped once that process has gone. */
void client_watch_process(Client *self, int process_id);
