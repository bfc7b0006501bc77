/* What is left to port, in figures and in words. */
#pragma once

#include "lsp/client.h"

void put_tally(JsonWriter *out, const char *key, const Standing *standing);

/* "12 automatic, 3 by hand". */
Str standing_text(Arena *arena, const Standing *standing);

/* "1 file", "2 files". */
Str counted(Arena *arena, size_t count, const char *one, const char *several);

void put_status(JsonWriter *out, Client *client, const Settings *settings);

/* Sends `hipls/status` to a client that wants it, if it has changed. */
void status_publish(Client *client);
