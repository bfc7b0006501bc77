/*
 * Decides when a client's work is done. The text being edited is published at once. Other open
 * texts, the index and the status wait for a pause in typing.
 */
#pragma once

#include "lsp/client/client.h"

/* `work` is called once for each wake, with a handle whose `data` is the client. */
void scheduler_open(Client *client, uv_idle_cb work);
void scheduler_close(Client *client);

/* There may be work to do. */
void scheduler_wake(Client *client);

/* The same, and it should not wait for a pause. */
void scheduler_hurry(Client *client);

/* The user is typing, so other work waits for a pause. */
void scheduler_note_edit(Client *client);

/* Has the client ask again for hints, lenses and pulled diagnostics, though no text changed. */
void scheduler_refresh_views(Client *client);
