#include "cli/commands.h"

#define ADDRESS(name) &command_##name,
static const Command *const ALL_COMMANDS[] = {COMMANDS(ADDRESS)};

const Command *command_at(size_t index) {
  return index < COUNT_OF(ALL_COMMANDS) ? ALL_COMMANDS[index] : NULL;
}
