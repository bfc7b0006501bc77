/* Lists the workspace's files, and has the index thread analyse the stale ones. */
#pragma once

#include "lsp/client/client.h"

/* For workspace_open(). Starts a new listing, on another thread. */
void indexer_look_at_disk(uv_timer_t *timer);

/* Hands some stale files to the index thread, unless it has some. False if all results are in. */
bool indexer_step(Client *client);

/* Call it when all results are in. It answers a request that has waited for the index. */
void indexer_finish(Client *client);

/* Takes the progress bar down, if one is shown. */
void indexer_end_progress(Client *client);
