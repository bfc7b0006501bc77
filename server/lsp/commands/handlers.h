/* The commands, and the requests that go with them. commands.c gives each command its name. */
#pragma once

#include "lsp/requests/request.h"

Handler on_preview, execute_port_file;  /* port_file.c */
Handler on_targets, execute_set_target; /* targets.c */
Handler execute_port_workspace, execute_port_and_build, execute_undo, execute_report,
    execute_compare, execute_doctor;

Handler on_execute_command;

/* The array of command names, for the server's capabilities. */
void put_command_names(JsonWriter *out, const char *key);
