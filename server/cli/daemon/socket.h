/* Where the daemon listens, and the greeting that shows it to be alive. */
#pragma once

#include "base/arena.h"

#include <jansson.h>

/*
 * In a folder that only the user can enter. Each build of hipls, and each environment that it would
 * treat differently, has a socket of its own. Empty, after saying why, if there is no safe folder.
 */
Str daemon_socket_path(Arena *arena);

typedef struct {
  int socket; /* blocking; negative if no daemon answered */
  int process_id;
  bool is_stuck; /* it took the call, but never spoke */
} DaemonLine;

/* `flags` are the settings from this command line. */
DaemonLine daemon_call(Str path, const json_t *flags);

/* False once the reader has gone. */
bool write_fully(int descriptor, Str bytes);
