/* `hipls --shared`: passes bytes between an editor and the daemon. */
#pragma once

#include "cli/arguments.h"

/*
 * Starts the daemon if need be. It exits with the session. It returns, having said why and read
 * nothing, only if no daemon can be had. `editor_process` may be 0.
 */
void relay_to_daemon(Invocation *invocation, int editor_process);
