/* The progress bar of the index, for a client that has one. */
#pragma once

#include "lsp/server.h"

/* Start zeroed. */
typedef struct {
  size_t total; /* 0 while nothing runs */
  enum { BAR_NONE, BAR_REQUESTED, BAR_SHOWN, BAR_REFUSED } bar;
  unsigned token, percentage;
} ProgressBar;

/* Begins if need be. */
void progress_bar_report(Client *client, ProgressBar *self, size_t files_left);
void progress_bar_end(Client *client, ProgressBar *self);
