/* Hands each message to its handler, if the lifecycle allows it. */
#pragma once

#include "lsp/client/client.h"

/* `request` is NULL for a notification. Otherwise it is answered, now or later. */
void dispatch(Client *client, Str name, const json_t *params, Request *request);
