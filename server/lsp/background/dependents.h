/* Finds the closed files whose findings a change on disk may affect, and marks them stale. */
#pragma once

#include "lsp/client/client.h"

/* What tells one listing from the one before. Start zeroed. */
typedef struct {
  Arena arena;
  StrVec rewritten, came_or_went;
} ListingChanges;

/*
 * Takes over `changes`, and adds the changed headers that no listing has, such as ignored ones.
 * Files that are analysed after this call see the changes. `on_done` is not called once the client
 * has shut down.
 */
void dependents_mark_stale(Client *client, ListingChanges changes, void (*on_done)(Client *client));
