/* The status of the whole workspace, for a status line. */
#pragma once

#include "lsp/documents/document.h"

/* The result of `hipls/status`. The target that it names is that of `settings`. */
void put_status(JsonWriter *out, Client *client, const Settings *settings);

/* Sends `hipls/status` to a client that wants it, if it has changed. */
void status_publish(Client *client);
