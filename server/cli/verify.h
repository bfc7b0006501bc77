/* The compiler check on the command line: `port` makes it by default, and `check` with --verify. */
#pragma once

#include "cli/arguments.h"
#include "port/repair_loop.h"

/* Gives the tree's files what the compiler finds. Call it before anything is written. */
RepairResult verify_file_set(Invocation *invocation, FileSet *file_set);

/*
 * Prints the run's last line on standard error, and returns the exit status. Only with --verify
 * does the result change `status`.
 */
int verify_conclude(const Invocation *invocation, const RepairResult *result, int status);
