/* What a client reports besides its texts: new settings, folders and files, and a cancelled bar. */
#pragma once

#include "lsp/requests/request.h"

Handler on_did_change_configuration, on_did_change_folders, on_did_change_files, on_progress_cancel;

/* Asks for the editor's settings, now and whenever they change. */
void configuration_subscribe(Client *client);
