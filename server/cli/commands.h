/* The subcommands. The man page and the completions are written from this list too. */
#pragma once

#include "cli/arguments.h"

// clang-format off
#define COMMANDS(X)                                                                                \
  X(check) X(port) X(undo) X(report) X(record) X(compare)                                          \
  X(hipify) X(lookup) X(explain) X(doctor) X(serve) X(daemon)
// clang-format on

#define DECLARE_COMMAND(name) extern const Command command_##name;
COMMANDS(DECLARE_COMMAND)

/* NULL past the last. */
const Command *command_at(size_t index);
