/* A progress bar over files. For a client that has none it does nothing. */
#pragma once

#include "lsp/client/client.h"

typedef struct ProgressBar ProgressBar;

/*
 * `token` is the client's own for `request`; if it is NULL, the server makes one. The user can
 * cancel `request`, which may be NULL, so end the bar before answering that.
 */
ProgressBar *progress_bar_begin(Client *client, const char *title, const json_t *token,
                                Request *request);
void progress_bar_report(ProgressBar *self, size_t done, size_t total);

/* Frees it. Takes NULL. */
void progress_bar_end(ProgressBar *self);

/* Those that were never ended, or that the client never confirmed. */
void progress_bars_free(Client *client);

/* Cancels the request of the bar that has `token`, if there is one. */
void progress_bar_cancel(Client *client, const json_t *token);
