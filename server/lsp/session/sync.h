/* Keeps the server's copy of each open text equal to the client's. */
#pragma once

#include "lsp/requests/request.h"

Handler on_did_open, on_did_change, on_did_save, on_did_close;

/* Ends the parse of an open document, and frees it. */
void sync_close(Document *document);

/* `junk` was no message. If it was meant as an edit, that document is out of step. */
void sync_suspect_loss(Client *client, Str junk);
