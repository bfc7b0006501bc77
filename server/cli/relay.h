/* `hipls --shared`: passes bytes between an editor and the daemon. */
#pragma once

#include "cli/invocation.h"

/*
 * Starts the daemon if need be. Returns the exit status; or -1, having said why and read nothing,
 * if no daemon can be had. `editor_process` may be 0.
 */
int relay_to_daemon(Invocation *invocation, int editor_process);
