#include "cli/invocation.h"

static int run(Invocation *invocation) {
  (void)invocation;
  return complain("this build has no language server");
}

static const Flag FLAGS[] = {
    {"--stdio", FLAG_SWITCH, NULL, "talk over standard input and output (default)"},
    {"--pipe", FLAG_VALUE, "NAME", "connect to the editor's pipe or socket instead"},
    {"--clientProcessId", FLAG_VALUE, "N", "exit when that process does"},
    {0},
};

const Command command_serve = {"serve", "", "Serve an editor over LSP; the default.", FLAGS, run};
