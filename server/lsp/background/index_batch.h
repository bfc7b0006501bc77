/* Analyses a few closed files on the index thread, and publishes their diagnostics. */
#pragma once

#include "lsp/client/client.h"

/*
 * Takes the first few stale files, of which there must be some. Workspace.is_analysing holds until
 * their results are in, and the scheduler is then woken.
 */
void index_batch_start(Client *client);
