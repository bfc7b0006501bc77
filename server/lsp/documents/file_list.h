/* Lists the files of the workspace folders on another thread, as a large tree takes a while. */
#pragma once

#include "lsp/documents/workspace.h"

typedef struct {
  Arena arena;
  WorkspaceFileVec files; /* by path; each has its path, folder and stamp */
  uint64_t took_ms;
} FileList;

/* `on_done` gets the arena. It is not called once the client has shut down. */
void file_list_start(Client *client, void (*on_done)(Client *client, FileList listing));
