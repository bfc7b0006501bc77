/* Lists the workspace's files, and analyses the stale ones a file at a time. */
#pragma once

#include "lsp/client/client.h"

/* For workspace_open(). Starts a new listing, on another thread. */
void indexer_look_at_disk(uv_timer_t *timer);

/* Analyses one stale file and publishes its diagnostics. False if no file is stale. */
bool indexer_step(Client *client);

/* Call it when no file is stale. It answers a request that has waited for the index. */
void indexer_finish(Client *client);

/* Takes the progress bar down, if one is shown. */
void indexer_end_progress(Client *client);
